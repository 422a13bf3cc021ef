"""Writes the headers in ../generated. Needs mpmath and clang-format 22.

Usage: python3 generate.py [NAME...], where a name is that of a header, without its suffix.
"""

import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import mpmath as m
from emit import Piece, constant, piecewise, polynomial, words
from fit import DOUBLE, FLOAT, Function
from mpmath import mpf, pi, sqrt


def constants() -> Iterator[str]:
    yield constant("pi", "pi", +pi)
    yield constant("halfPi", "pi / 2", pi / 2)
    yield constant(
        "halfPiRemainder", "What halfPi leaves out.", lambda form: pi / 2 - sum(form.split(pi / 2))
    )
    yield constant("twoOverPi", "2 / pi", 2 / pi)
    yield constant("inverseRootOfPi", "1 / sqrt pi", 1 / sqrt(pi))
    yield constant("halfRootOfPi", "sqrt(pi) / 2", sqrt(pi) / 2)
    yield constant("rootOfHalf", "sqrt(1 / 2)", sqrt(0.5))
    yield constant("twelfth", "1 / 12", mpf(1) / 12)
    yield constant("logOf2", "log 2", m.log(2))
    yield constant("logOf10", "log 10", m.log(10))
    yield constant("logOfPi", "log pi", m.log(pi))
    yield constant("log2OfE", "1 / log 2", 1 / m.log(2))
    yield constant("log2Of10", "log 10 / log 2", m.log(10, 2))
    yield constant("log10OfE", "1 / log 10", 1 / m.log(10))
    yield constant("log10Of2", "log 2 / log 10", m.log10(2))
    with m.workprec(1400):
        yield words("twoOverPiWord", "2 / pi; word 0 is whole.", 2 / pi, {FLOAT: 6, DOUBLE: 20})


def odd_tail(name: str, formula: str, function: Function, high: mpf, slope: mpf = 1) -> str:
    """For a function that is slope r + r^3 P(r^2), with r up to `high`."""
    return polynomial(
        name,
        f"P in {formula}, with x = r^2.",
        lambda x: (function(sqrt(x)) / sqrt(x) - slope) / x,
        (0, mpf(high) ** 2),
        lambda x: x * sqrt(x) / function(sqrt(x)),
    )


def even_tail(name: str, formula: str, function: Function, high: mpf) -> str:
    """For a function that is 1 + r^2 P(r^2), with r up to `high`."""
    return polynomial(
        name,
        f"P in {formula}, with x = r^2.",
        lambda x: (function(sqrt(x)) - 1) / x,
        (0, mpf(high) ** 2),
        lambda x: x / function(sqrt(x)),
    )


def elementary() -> Iterator[str]:
    yield polynomial(
        "expTail",
        "P in e^x = 1 + x + x^2 P.",
        lambda x: (m.expm1(x) - x) / x**2,
        (-0.3467, 0.3467),
        lambda x: x**2 / m.expm1(x),
        0.3,
    )
    yield polynomial(
        "exp2Tail", "P in 2^x = 1 + x P.", lambda x: (2**x - 1) / x, (-0.5, 0.5), lambda x: x / 2**x
    )
    yield polynomial(
        "logTail",
        "P in log(1 + x) = x + x^2 P.",
        lambda x: (m.log1p(x) - x) / x**2,
        (-0.293, 0.4143),
        lambda x: x**2 / m.log1p(x),
    )
    yield polynomial(
        "logPairTail",
        "P in 2 atanh(s / 2) = s + s^3 / 12 + s^5 P, with x = s^2.",
        lambda x: (2 * m.atanh(sqrt(x) / 2) / sqrt(x) - 1 - x / 12) / x**2,
        (0, 0.1178),
        lambda x: x**2,
        {FLOAT: 2**-9, DOUBLE: 2**-13},
    )
    yield odd_tail("tanhTail", "tanh r = r + r^3 P", m.tanh, 1)
    yield odd_tail("sinTail", "sin r = r + r^3 P", m.sin, 0.79)
    yield even_tail("cosTail", "cos r = 1 + r^2 P", m.cos, 0.79)
    yield odd_tail("sinPiTail", "sin(pi r) = pi r + r^3 P", m.sinpi, 0.25, +pi)
    yield even_tail("cosPiTail", "cos(pi r) = 1 + r^2 P", m.cospi, 0.25)
    yield odd_tail("asinTail", "asin r = r + r^3 P", m.asin, 0.5)
    yield odd_tail("atanTail", "atan r = r + r^3 P", m.atan, 1)
    yield polynomial(
        "inverseCubeRootSeed",
        "x^(-1/3) to ten bits.",
        lambda x: 1 / m.cbrt(x),
        (1, 8),
        tolerance={FLOAT: 2**14, DOUBLE: 2**43},
    )


def special() -> Iterator[str]:
    def erfcx_tail(q: mpf) -> mpf:
        x = 3 * (1 + q) / (1 - q)
        return (1 + 2 * x) * m.exp(x * x) * m.erfc(x) - 1

    def erfinv_slope(x: mpf) -> mpf:
        y = sqrt(-m.expm1(-x - 3))
        return (m.erfinv(y) / y - sqrt(pi) / 2) / (x + 3)

    def stirling_tail(x: mpf) -> mpf:
        z = 1 / sqrt(x)
        return (m.loggamma(z) - (z - 0.5) * m.log(z) + z - m.log(2 * pi) / 2) * z

    yield polynomial(
        "erfTail",
        "P in erf r = r + r P, with x = r^2.",
        lambda x: m.erf(sqrt(x)) / sqrt(x) - 1,
        (0, 1),
        lambda x: 1,
    )
    yield polynomial(
        "logErfc",
        "log erfc(1 + x), as closely as 1 - erfc needs.",
        lambda x: m.log(m.erfc(1 + x)),
        {FLOAT: (0, 3), DOUBLE: (0, 5)},
        lambda x: m.erfc(1 + x),
    )
    yield polynomial(
        "erfcxTail",
        "(1 + 2r) erfcx r - 1, with x = (r - 3) / (r + 3).",
        erfcx_tail,
        (-1, 1),
        lambda x: 1,
    )
    yield polynomial(
        "erfinvSlope",
        "P in erfinv(y) / y = sqrt(pi) / 2 + w P, with w = -log(1 - y^2) = x + 3.",
        erfinv_slope,
        (-3, 3.25),
        lambda x: (x + 3) / (0.88 + 0.23 * (x + 3)),
    )
    yield constant("logGammaSlope", "The slope of log gamma at 2.", 1 - m.euler)
    yield polynomial(
        "logGammaTail",
        "P in log gamma(2 + x) = logGammaSlope x + x^2 P.",
        lambda x: (m.loggamma(2 + x) / x - 1 + m.euler) / x,
        (-0.5, 0.5),
    )
    yield constant("stirlingOffset", "(log(2 pi) - 1) / 2", (m.log(2 * pi) - 1) / 2)
    yield polynomial(
        "stirlingTail",
        "z times what Stirling's formula leaves of log gamma z, with x = 1 / z^2.",
        stirling_tail,
        (0, 1 / 64),
    )


def bessel() -> Iterator[str]:
    j, y = cache(m.besselj), cache(m.bessely)

    def around_zeros(kind: str, order: int, edges: list[float], zeros: list[int]) -> str:
        function, zero = (j, m.besseljzero) if kind == "j" else (y, m.besselyzero)
        spans = zip(edges[:-1], edges[1:], zeros, strict=True)
        return piecewise(
            f"{kind}{order}Pieces",
            f"{kind}{order} x from {edges[0]} to {edges[-1]}.",
            lambda x: function(order, x),
            [Piece(low, high, zero(order, index)) for low, high, index in spans],
        )

    def hankel(order: int, x: mpf) -> m.mpc:
        z = 1 / sqrt(x)
        turned = m.mpc(j(order, z), y(order, z)) * m.expj((2 * order + 1) * pi / 4 - z)
        return turned * sqrt(pi * z / 2)

    yield even_tail("j0Tail", "j0 r = 1 + r^2 P", m.j0, 1)
    yield odd_tail("j1Tail", "j1 r = r / 2 + r^3 P", m.j1, 2, 0.5)
    yield polynomial(
        "y0Regular",
        "y0 r - (2 / pi) log r j0 r, with x = r^2.",
        lambda x: y(0, sqrt(x)) - m.log(x) / pi * m.j0(sqrt(x)),
        (0, 0.25),
        lambda x: 2,
    )
    yield polynomial(
        "y1Regular",
        "(y1 r - (2 / pi) (log r j1 r - 1 / r)) / r, with x = r^2.",
        lambda x: (y(1, sqrt(x)) - m.log(x) / pi * m.j1(sqrt(x))) / sqrt(x) + 2 / (pi * x),
        (0, 1),
        lambda x: 1,
    )
    yield around_zeros("j", 0, [1, 4, 7, 8], [1, 2, 3])
    yield around_zeros("j", 1, [2, 5.5, 8], [1, 2])
    yield around_zeros("y", 0, [0.5, 1, 2.25, 5.5, 8], [1, 1, 2, 3])
    yield around_zeros("y", 1, [1, 2, 3.75, 7, 8], [1, 1, 2, 3])
    for n in (0, 1):
        yield polynomial(
            f"hankelP{n}",
            f"Hankel's P of order {n} at r, with x = 1 / r^2.",
            lambda x, n=n: hankel(n, x).real,
            (0, 1 / 64),
        )
        yield polynomial(
            f"hankelQ{n}",
            f"r times Hankel's Q of order {n} at r, with x = 1 / r^2.",
            lambda x, n=n: hankel(n, x).imag / sqrt(x),
            (0, 1 / 64),
            sqrt,
        )


def modified_bessel() -> Iterator[str]:
    yield even_tail("i0Tail", "i0 r = 1 + r^2 P", lambda r: m.besseli(0, r), 4)
    yield odd_tail("i1Tail", "i1 r = r / 2 + r^3 P", lambda r: m.besseli(1, r), 4, 0.5)
    for n in (0, 1):

        def scaled(x: mpf, n: int = n) -> mpf:
            return m.besseli(n, x) * m.exp(-x) * sqrt(x)

        formula = f"i{n}(r) sqrt(r) / e^r"
        pieces = [Piece(4, 8), Piece(8, 16)]
        yield piecewise(f"i{n}Pieces", f"{formula} for r = x from 4 to 16.", scaled, pieces)
        yield polynomial(
            f"i{n}Asymptote",
            f"{formula}, with x = 1 / r.",
            lambda x, scaled=scaled: scaled(1 / x),
            (0, 1 / 16),
        )


def write(name: str, definitions: Iterator[str]) -> None:
    path = Path(__file__).parent.parent / "generated" / f"{name}.h"
    path.write_text(
        "// Written by ../coefficients/generate.py. Edit that, not this.\n#pragma once\n\n"
        '#include "../pair.h"\n\nnamespace smelt {\n\n'
        + "\n".join(definitions)
        + "\n}  // namespace smelt\n"
    )
    subprocess.run(["clang-format-22", "-i", path], check=True)


if __name__ == "__main__":
    for header in (constants, elementary, special, bessel, modified_bessel):
        if header.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            write(header.__name__, header())
