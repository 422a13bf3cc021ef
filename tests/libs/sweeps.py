"""Compares what a program built on sweep.h prints with what it printed on NVIDIA's library.

By hand: python3 tests/libs/sweeps.py RECORDED OURS
"""

import sys
from pathlib import Path

HEADING = "sweep format 1"


def lines_by_name(text):
    """Other lines, such as comments on where a record came from, start with # or a space."""
    lines = [line for line in text.splitlines() if line[:1] not in "# "]
    assert lines[0] == HEADING, f"not a sweep's output: {lines[0]}"
    return {line.split()[0]: line for line in lines[1:]}


def result_agrees(recorded, ours):
    if " " not in recorded or " " not in ours:
        return recorded == ours
    tolerance, *expected = map(float, recorded.split())
    _, *actual = map(float, ours.split())
    # The last term is for the digits that were not printed.
    return all(
        abs(a - b) <= tolerance * (expected[0] + abs(a) / 100)
        for a, b in zip(expected, actual, strict=True)
    )


def line_agrees(recorded, ours):
    choices, *expected = recorded.split(" | ")
    our_choices, *actual = ours.split(" | ")
    same_case = choices == our_choices and len(expected) == len(actual)
    return same_case and all(map(result_agrees, expected, actual))


def disagreements(recorded, ours):
    """A pair of lines for each case of `ours` that differs from the record."""
    record, cases = lines_by_name(recorded), lines_by_name(ours)
    assert cases, "the sweep ran no case"
    return [
        f"NVIDIA: {record.get(name)}\nSmelt:  {line}"
        for name, line in cases.items()
        if not line_agrees(record.get(name, ""), line)
    ]


if __name__ == "__main__":
    recorded, ours = (Path(name).read_text() for name in sys.argv[1:])
    wrong = disagreements(recorded, ours)
    print(*wrong, f"{len(wrong)} of {len(lines_by_name(ours))} cases differ", sep="\n")
    sys.exit(bool(wrong))
