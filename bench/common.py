"""What the benchmarks share: their options, and building, running and reading their programs."""

import argparse
import contextlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

ROOT = Path(__file__).resolve().parent.parent
SMELTCC = ROOT / "build" / "bin" / "smeltcc"
Command = Sequence[str | Path]


class BenchError(Exception):
    pass


class Checksum(NamedTuple):
    value: float
    tolerance: float = 0


class Timing(NamedTuple):
    milliseconds: float
    checksums: list[Checksum]

    def require_agreement(self, reference: "Timing", label: str) -> None:
        if len(self.checksums) != len(reference.checksums):
            raise BenchError(f"{label}: the results differ in length")
        for (value, _), (expected, tolerance) in zip(
            self.checksums, reference.checksums, strict=True
        ):
            if not abs(value - expected) <= tolerance:
                raise BenchError(f"{label}: {value!r} is not within {tolerance:g} of {expected!r}")


class Report(NamedTuple):
    device: str
    timings: dict[str, Timing]


def execute(command: Command, settings: dict[str, str] | None = None) -> str:
    """Returns the standard output. On a terminal, the progress bar shows."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words,
        env=os.environ | (settings or {}),
        stdout=subprocess.PIPE,
        stderr=None if sys.stderr.isatty() else subprocess.PIPE,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        output = result.stdout + (result.stderr or "")
        raise BenchError(f"{shlex.join(words)} exited with {result.returncode}\n{output}")
    return result.stdout


def measure(command: Command, settings: dict[str, str] | None = None) -> Report:
    """Runs a program that prints its device's name, and then a line for each job, with tabs
    between a name, milliseconds, a checksum and, unless that is exact, its tolerance."""
    device, *lines = execute(command, settings).splitlines()
    timings = {
        name: Timing(float(time), [Checksum(*map(float, checksum))])
        for name, time, *checksum in (line.split("\t") for line in lines)
    }
    return Report(device, timings)


def find_nvcc() -> Path | None:
    """NVIDIA's compiler. Smelt's toolkit has an nvcc too, with smeltcc beside it."""
    for folder in [*os.get_exec_path(), "/usr/local/cuda/bin"]:
        found = shutil.which("nvcc", path=folder)
        if found and not Path(found).resolve().with_name("smeltcc").exists():
            return Path(found)
    return None


def require_same_device(smelts: str, nvccs: str) -> None:
    """Without a Vulkan driver Smelt takes the CPU, and a ratio would then mean nothing."""
    if nvccs not in smelts:
        raise BenchError(f"Smelt's build runs on {smelts}, nvcc's on {nvccs}")


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    """The type of an option that takes an int or a float above zero."""

    def number(text: str) -> float:
        if not (value := kind(text)) > 0:
            raise argparse.ArgumentTypeError("must be above zero")
        return value

    return number


def add_rounds_option(parser: argparse.ArgumentParser, default: int) -> None:
    meaning = f"how often each thing is timed (default: {default})"
    parser.add_argument("--rounds", type=positive(int), default=default, metavar="N", help=meaning)


def add_nvcc_option(parser: argparse.ArgumentParser) -> None:
    meaning = "NVIDIA's compiler (default: the first on PATH)"
    parser.add_argument("--nvcc", type=Path, default=find_nvcc(), metavar="FILE", help=meaning)


def add_program_options(parser: argparse.ArgumentParser) -> None:
    """Adds the options that `program_folder` and `needs_build` read, and --shrink."""
    parser.add_argument(
        "--programs", type=Path, metavar="FOLDER", help="keeps the built programs, or has them"
    )
    parser.add_argument(
        "--build-only",
        action="store_true",
        help="builds them afresh, to run on a machine that need not have Clang",
    )
    parser.add_argument("--shrink", type=positive(int), metavar="N", help="divides the work")


@contextlib.contextmanager
def program_folder(options: argparse.Namespace) -> Iterator[Path]:
    """Where Smelt's builds go. With --build-only, it gets the runtime library that they load."""
    if options.build_only and not options.programs:
        raise BenchError("--build-only needs --programs")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.programs or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        if options.build_only:
            for library in (SMELTCC.parent.parent / "lib").glob("libsmelt.*"):
                shutil.copy(library, folder)
        yield folder


def needs_build(program: Path, options: argparse.Namespace) -> bool:
    return options.build_only or not program.exists()


def run_main(main: Callable[[], object]) -> NoReturn:
    """Ends with a message and a status of 1 if the benchmark fails."""
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
    sys.exit(0)
