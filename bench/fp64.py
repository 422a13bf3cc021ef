"""Times bench/fp64.cu in each --fp64 mode, against the same GPU's own double and float.

The GPU must have doubles and run through Vulkan. For the modes, SMELT_VULKAN_DISABLE hides them.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from example import SMELTCC, BenchError, execute

MODES = ["exact", "fast", "float"]


class Timing(NamedTuple):
    milliseconds: float
    checksum: float


Timings = dict[tuple[str, str], Timing]


def build(folder: Path) -> None:
    """Builds the programs that the folder lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    source = Path(__file__).with_suffix(".cu")
    for mode in MODES:
        if not (folder / mode).exists():
            execute([SMELTCC, "-O3", f"--fp64={mode}", source, "-o", folder / mode])


def measure(program: Path, divisor: int, hidden: str) -> tuple[str, Timings]:
    """The device's name, and the timings by kernel and type."""
    settings = {"SMELT_BACKEND": "vulkan", "SMELT_VULKAN_DISABLE": hidden}
    device, *lines = execute([program, str(divisor)], settings).splitlines()
    rows = [line.split("\t") for line in lines]
    return device, {(row[0], row[1]): Timing(float(row[2]), float(row[3])) for row in rows}


def report(folder: Path, divisor: int) -> None:
    device, hardware = measure(folder / "exact", divisor, "")
    runs = {"hardware": hardware}
    runs |= {mode: measure(folder / mode, divisor, "Float64")[1] for mode in MODES}
    print(device)
    print(f"{'kernel':<12}{'doubles':<10}{'ms':>9}{'/ double':>10}{'/ float':>10}{'error':>10}")
    for kernel in dict.fromkeys(kernel for kernel, _ in hardware):
        double, single = hardware[kernel, "double"], hardware[kernel, "float"]
        for name, timings in runs.items():
            time, checksum = timings[kernel, "double"]
            print(
                f"{kernel:<12}{name:<10}{time:>9.3f}{time / double.milliseconds:>10.2f}"
                f"{time / single.milliseconds:>10.2f}{abs(checksum / double.checksum - 1):>10.0e}"
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--programs", type=Path, metavar="FOLDER", help="keeps the built programs, or has them"
    )
    parser.add_argument("--build-only", action="store_true", help="to run them on another machine")
    parser.add_argument("--shrink", type=int, default=1, metavar="N", help="divides the work")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (options.programs or Path(scratch)).resolve()
            build(folder)
            if not options.build_only:
                report(folder, options.shrink)
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
