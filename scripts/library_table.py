"""Writes the tables of docs/libraries.md from src/libs/mps/mapping.def. --check only compares."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAPPING = ROOT / "src" / "libs" / "mps" / "mapping.def"
PAGE = ROOT / "docs" / "libraries.md"

STRING = r'"(?:[^"\\]|\\.)*"'


def rows_of(macro: str) -> list[list[str]]:
    """The arguments of each use of a macro, with neighbouring strings joined."""
    uses = re.findall(rf'^{macro}\(((?:{STRING}|[^")])*)\)', MAPPING.read_text(), re.MULTILINE)
    return [
        [
            "".join(part[1:-1] for part in re.findall(STRING, argument)).replace('\\"', '"')
            if '"' in argument
            else argument.strip()
            for argument in re.findall(rf'(?:{STRING}|[^",])+', use)
        ]
        for use in uses
    ]


def code(names: str) -> str:
    return ", ".join(f"`{name}`" for name in names.replace(",", " ").split())


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, *rows]]
    lines.insert(1, "|---" * len(header) + "|")
    return "\n".join(lines) + "\n"


def tables() -> dict[str, str]:
    """By the name in their markers: `limits`, and each library."""
    routes = {
        operation: code(equivalent) + (f". Own kernel for: {exceptions}" if exceptions else "")
        for operation, equivalent, exceptions in rows_of("SMELT_MPS_OPERATION")
    } | {"None": "Own kernel"}
    libraries: dict[str, list[list[str]]] = {}
    for library, names, operation, limits in rows_of("SMELT_LIBRARY_FUNCTIONS"):
        libraries.setdefault(library, []).append([code(names), routes[operation], limits])
    bounds = [[what, f"{int(most):,}", why] for _, most, what, why in rows_of("SMELT_MPS_LIMIT")]
    return {"limits": table(["What", "At most", "Reported beyond it"], bounds)} | {
        library: table(["Function", "On Metal: MPSGraph", "Limits on every backend"], rows)
        for library, rows in libraries.items()
    }


def page() -> str:
    """The page as it should be. Its prose stays as it is."""
    text = PAGE.read_text()
    for name, rows in tables().items():
        start, end = f"<!-- {name} table -->\n", "<!-- end of table -->"
        if start not in text:
            sys.exit(f"{PAGE.name} needs the lines {start.strip()} and {end}")
        first = text.index(start) + len(start)
        text = text[:first] + rows + text[text.index(end, first) :]
    return text


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(page())
    elif page() != PAGE.read_text():
        sys.exit(f"the tables in {PAGE.name} are out of date: run scripts/library_table.py")
