"""Finds near-minimax polynomials whose coefficients are floats or doubles."""

from collections.abc import Callable
from dataclasses import dataclass

from mpmath import cos, fdot, mp, mpf, pi, polyval, workprec

mp.prec = 400

Function = Callable[[mpf], mpf]

SAMPLES = 120
REWEIGHTINGS = 6


@dataclass(frozen=True)
class Format:
    digits: int
    suffix: str

    def round(self, x: mpf) -> mpf:
        with workprec(self.digits):
            return +mpf(x)

    def split(self, x: mpf) -> tuple[mpf, mpf]:
        return self.round(x), self.round(x - self.round(x))

    def literal(self, x: mpf) -> str:
        """The shortest decimal that reads back as `x`."""
        texts = (repr(float(f"{float(x):.{length}g}")) for length in range(1, 18))
        return next(text for text in texts if self.round(mpf(text)) == x) + self.suffix


FLOAT = Format(24, "F")
DOUBLE = Format(53, "")


def least_squares(
    powers: list[list[mpf]], values: list[mpf], weights: list[mpf], terms: int, form: Format
) -> list[mpf]:
    """Rounds the lowest coefficient first, and lets the higher ones make up for it."""
    moments = [fdot(weights, powers[k]) for k in range(2 * terms - 1)]
    weighted = [weight * value for weight, value in zip(weights, values, strict=True)]
    rows = [[*moments[i : i + terms], fdot(weighted, powers[i])] for i in range(terms)]
    for pivot in reversed(range(terms)):
        for i in range(pivot):
            factor = rows[i][pivot] / rows[pivot][pivot]
            rows[i] = [a - factor * b for a, b in zip(rows[i], rows[pivot], strict=True)]
    solution: list[mpf] = []
    for i, row in enumerate(rows):
        solution.append(form.round((row[-1] - fdot(row[:i], solution)) / row[i]))
    return solution


def fit(
    function: Function, low: mpf, high: mpf, weight: Function, tolerance: float, form: Format
) -> list[mpf]:
    """The shortest polynomial whose error times `weight` is below `tolerance` * 2^-digits.

    The length is chosen before the coefficients are rounded, since no length cures that error.
    """
    nodes = [cos(pi * (k + 0.5) / SAMPLES) for k in range(SAMPLES)]
    xs = [(mpf(low) + high) / 2 + (mpf(high) - low) / 2 * node for node in nodes]
    values = [function(x) for x in xs]
    scales = [abs(weight(x)) for x in xs]
    powers = [[x**k for x in xs] for k in range(80)]
    unrounded = Format(mp.prec, "")
    goal = tolerance * mpf(2) ** -form.digits

    for terms in range(2, 40):
        weights = [scale**2 for scale in scales]
        for _ in range(REWEIGHTINGS):
            exact = least_squares(powers, values, weights, terms, unrounded)[::-1]
            samples = zip(xs, values, scales, strict=True)
            errors = [abs(polyval(exact, x) - value) * scale for x, value, scale in samples]
            if max(errors) < goal:
                return least_squares(powers, values, weights, terms, form)
            if max(errors) > 4 * goal:
                break
            # Lawson's rule moves a least-squares fit towards the minimax one.
            weights = [w * error for w, error in zip(weights, errors, strict=True)]
    raise ValueError("no polynomial of 40 terms is accurate enough")
