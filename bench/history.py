"""Reads and compares the history.csv files that examples/dam_break writes."""

import csv
import math
from collections.abc import Iterable
from pathlib import Path

Row = dict[str, float]
History = list[Row]


def read_csv(path: Path) -> list[dict[str, str]]:
    """The rows of a CSV file in which lines that begin with # are comments."""
    lines = path.read_text().splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))


def read_history(path: Path) -> History:
    return [{name: float(text) for name, text in row.items()} for row in read_csv(path)]


def largest(values: Iterable[float]) -> float:
    """The largest magnitude. A NaN, which max() may pass over, counts as infinite."""
    return max(math.inf if math.isnan(value) else abs(value) for value in values)


def largest_difference(history: History, reference: History, column: str, until: float) -> float:
    """How far a column strays from the reference's up to a time, as a fraction of the latter."""
    ours, theirs = ([row for row in rows if row["time"] <= until] for rows in (history, reference))
    if [row["time"] for row in ours] != [row["time"] for row in theirs]:
        raise ValueError("the histories were recorded at different times")
    return largest(
        0 if a[column] == b[column] else a[column] / b[column] - 1 if b[column] else math.inf
        for a, b in zip(ours, theirs, strict=True)
    )
