"""Writes constants and fitted polynomials as C++ templates for float and double."""

from collections.abc import Callable
from dataclasses import dataclass

from fit import DOUBLE, FLOAT, Format, Function, fit
from mpmath import floor, mpf


def by_type(comment: str, signature: str, body: Callable[[Format], str]) -> str:
    return (
        f"/// {comment}\ntemplate <class T>\nINLINE {signature} {{\n"
        f"if constexpr (isFloat<T>) {{ {body(FLOAT)} }} else {{ {body(DOUBLE)} }}\n}}\n"
    )


def literals(values: list[mpf] | tuple[mpf, ...], form: Format) -> str:
    return ", ".join(form.literal(value) for value in values)


def constant(name: str, comment: str, value: mpf | Callable[[Format], mpf]) -> str:
    def pair(form: Format) -> str:
        exact = value(form) if callable(value) else value
        return f"Pair<T>{{{literals(form.split(exact), form)}}}"

    return (
        f"/// {comment}\ntemplate <class T>\nINLINE Pair<T> {name}() {{\n"
        f"if constexpr (isFloat<T>) return {pair(FLOAT)}; else return {pair(DOUBLE)};\n}}\n"
    )


def words(name: str, comment: str, value: mpf, counts: dict[Format, int]) -> str:
    """A function that gives the 64-bit words of `value`."""

    def body(form: Format) -> str:
        numbers = (int(floor(value * 2 ** (64 * k))) % 2**64 for k in range(counts[form]))
        return f"return pick(index, {', '.join(f'{n:#x}ULL' for n in numbers)});"

    return by_type(comment, f"uint64_t {name}(unsigned index)", body)


def polynomial(
    name: str,
    comment: str,
    function: Function,
    span: tuple[mpf, mpf] | dict[Format, tuple[mpf, mpf]],
    weight: Function | None = None,
    tolerance: float | dict[Format, float] = 0.2,
) -> str:
    """`weight` turns the polynomial's error into the result's; by default the error is relative."""

    def body(form: Format) -> str:
        low, high = span[form] if isinstance(span, dict) else span
        allowed = tolerance[form] if isinstance(tolerance, dict) else tolerance
        terms = fit(function, low, high, weight or (lambda x: 1 / function(x)), allowed, form)
        return f"return horner(x, {literals(terms, form)});"

    return by_type(comment, f"T {name}(T x)", body)


@dataclass(frozen=True)
class Piece:
    low: float
    high: float
    zero: mpf | None = None  # Factored out, so that the error stays relative beside it.


def piecewise(name: str, comment: str, function: Function, pieces: list[Piece]) -> str:
    def statement(piece: Piece, form: Format) -> str:
        centre = mpf(piece.low + piece.high) / 2

        def rest(t: mpf) -> mpf:
            return function(centre + t) / (centre + t - piece.zero if piece.zero else 1)

        terms = fit(rest, piece.low - centre, piece.high - centre, lambda t: 1 / rest(t), 0.4, form)
        value = f"horner(x - {form.literal(centre)}, {literals(terms, form)})"
        if piece.zero:
            high, low = form.split(piece.zero)
            value = f"((x - {form.literal(high)}) + {form.literal(-low)}) * {value}"
        guard = "" if piece is pieces[-1] else f"if (x < {form.literal(mpf(piece.high))}) "
        return f"{guard}return {value};"

    def body(form: Format) -> str:
        return "\n".join(statement(piece, form) for piece in pieces)

    return by_type(comment, f"T {name}(T x)", body)
