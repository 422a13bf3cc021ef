"""Writes the API table of docs/compatibility.md from the headers in include/.

A function's area is the last comment that stands alone above its declaration. Every declared
function must be among those that the built libsmelt exports.
"""

import argparse
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DOCUMENT = ROOT / "docs" / "compatibility.md"
LIBRARY = ROOT / "build" / "lib" / ("libsmelt.dylib" if sys.platform == "darwin" else "libsmelt.so")
START = "<!-- scripts/api_table.py writes from here -->"
END = "<!-- to here -->"
UNSUPPORTED = "Declared, but not supported"

HEADING_OR_FUNCTION = re.compile(r"(?<=\n\n)// (.+)\n\n|^__SMELT_API\b[^(;]*?(\w+)\(", re.MULTILINE)


def headers() -> list[Path]:
    """The runtime's own header first, since its areas are the most used."""
    return sorted(
        (ROOT / "include").rglob("*.h"),
        key=lambda path: (path.name != "cuda_runtime_api.h", path.parent.name != "api", path),
    )


def declared() -> dict[str, list[str]]:
    """The functions of each area."""
    areas: dict[str, list[str]] = defaultdict(list)
    for header in headers():
        area = f"`{header.name}`"
        for heading, name in HEADING_OR_FUNCTION.findall(header.read_text()):
            area = heading or area
            if name:
                areas[area].append(name)
    return areas


def exported() -> set[str]:
    options = ["-gU"] if sys.platform == "darwin" else ["-D", "--defined-only"]
    listing = subprocess.run(["nm", *options, LIBRARY], check=True, capture_output=True, text=True)
    prefix = "_" if sys.platform == "darwin" else ""
    return {line.split()[-1].removeprefix(prefix) for line in listing.stdout.splitlines()}


def table(areas: dict[str, list[str]]) -> str:
    rows = ["| Area | Functions |", "|---|---|"]
    for area in sorted(areas, key=lambda area: area == UNSUPPORTED):
        if names := [f"`{name}`" for name in areas[area] if not name.startswith("__")]:
            rows.append(f"| {area} | {', '.join(names)} |")
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the table is out of date")
    is_check = parser.parse_args().check

    areas = declared()
    if missing := {name for names in areas.values() for name in names} - exported():
        sys.exit(f"declared, but not in {LIBRARY.name}: {', '.join(sorted(missing))}")
    old = DOCUMENT.read_text()
    new = f"{old[: old.index(START)]}{START}\n{table(areas)}\n{old[old.index(END) :]}"
    if not is_check:
        DOCUMENT.write_text(new)
    elif new != old:
        sys.exit(f"the table in {DOCUMENT.name} is out of date: run scripts/api_table.py")


if __name__ == "__main__":
    main()
