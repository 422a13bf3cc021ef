"""Times one of Smelt's libraries beside NVIDIA's, with a program of bench/libs.

Without NVIDIA's nvcc, it times Smelt's alone.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from example import SMELTCC, BenchError, execute

SOURCES = Path(__file__).parent / "libs"
# Half-precision results may be rounded differently.
CHECKSUM_TOLERANCE = 2e-3


def build(compiler: str | Path, library: str, program: Path) -> None:
    if not program.exists():
        source = SOURCES / f"{library}.cu"
        execute([compiler, "-O2", "-std=c++17", source, f"-l{library}", "-o", program])


def measure(program: Path, shrink: int) -> tuple[str, dict[str, tuple[float, float]]]:
    """The device's name, and each job's milliseconds and checksum."""
    device, *lines = execute([program, str(shrink)], {"NVIDIA_TF32_OVERRIDE": "0"}).splitlines()
    rows = (line.split("\t") for line in lines)
    return device, {name: (float(time), float(checksum)) for name, time, checksum in rows}


def report(ours: Path, nvidias: Path, shrink: int) -> None:
    device, timings = measure(ours, shrink)
    references = measure(nvidias, shrink)[1] if nvidias.exists() else {}
    print(device)
    print(f"{'':<44}{'Smelt, ms':>11}" + (f"{'NVIDIA, ms':>12}{'speed':>7}" if references else ""))
    for name, (time, checksum) in timings.items():
        line = f"{name:<44}{time:>11.3f}"
        if references:
            reference, expected = references[name]
            if not abs(checksum - expected) <= CHECKSUM_TOLERANCE * abs(expected):
                raise BenchError(f"{name}: the checksum is {checksum}, and NVIDIA's {expected}")
            line += f"{reference:>12.3f}{reference / time:>7.0%}"
        print(line)


def find_nvcc() -> str | None:
    nvcc = shutil.which("nvcc")
    return nvcc if nvcc and Path(nvcc).resolve().name != SMELTCC.name else None


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("library", choices=sorted(path.stem for path in SOURCES.glob("*.cu")))
    parser.add_argument(
        "--programs", type=Path, metavar="FOLDER", help="keeps the built programs, or has them"
    )
    parser.add_argument("--build-only", action="store_true", help="to run them on another machine")
    parser.add_argument("--shrink", type=int, default=1, metavar="N", help="divides the sizes")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (options.programs or Path(scratch)).resolve()
            folder.mkdir(parents=True, exist_ok=True)
            ours, nvidias = (folder / f"{options.library}_{by}" for by in ("smelt", "nvidia"))
            build(SMELTCC, options.library, ours)
            if nvcc := find_nvcc():
                build(nvcc, options.library, nvidias)
            if not options.build_only:
                report(ours, nvidias, options.shrink)
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
