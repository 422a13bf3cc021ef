"""Builds and runs examples/dam_break."""

import os
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from common import ROOT, execute
from history import History, read_history

EXAMPLE = ROOT / "examples" / "dam_break"
SOURCES = sorted([*EXAMPLE.glob("*.cu"), *EXAMPLE.glob("*.cpp")])
FLAGS = ["-O3", "-std=c++17"]
MPI_FLAGS = ["-ccbin", "mpicxx", "-DWITH_MPI"]


@dataclass(frozen=True)
class Run:
    device: str
    particles: int
    steps: int
    solver_seconds: float
    process_seconds: float
    history: History
    device_megabytes: float = 0
    loads: History = field(default_factory=list)  # Only the build with MPI records them.

    @property
    def step_milliseconds(self) -> float:
        return 1e3 * self.solver_seconds / self.steps


def build(compiler: Path, flags: list[str], folder: Path) -> Path:
    """Compiles the sources side by side in a new folder, and returns the program."""
    command: list[str | Path] = [compiler, *FLAGS, *flags]
    print("Building the dam break with", *command, flush=True)
    folder.mkdir()

    def compile_source(source: Path) -> Path:
        output = folder / f"{source.name}.o"
        execute([*command, "-c", source, "-o", output])
        return output

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_source, SOURCES))
    execute([*command, *objects, "-o", folder / "dam_break"])
    return folder / "dam_break"


def read_summary(output: str) -> dict[str, str]:
    lines = (line.partition(":") for line in output.splitlines())
    return {name: value.strip() for name, _, value in lines}


def simulate(
    program: Path,
    spacing: float,
    end_time: float,
    geometry: str = "tank",
    settings: dict[str, str] | None = None,
    launcher: Sequence[str] = (),
    more_options: Sequence[str] = (),
) -> Run:
    options = ["--geometry", geometry, "--spacing", str(spacing), "--end-time", str(end_time)]
    options += [*more_options, "--no-frames"]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        output = execute([*launcher, program, *options, "--output", folder], settings)
        process_seconds = time.perf_counter() - start
        history = read_history(Path(folder) / "history.csv")
        loads = [row for path in Path(folder).glob("load.csv") for row in read_history(path)]
    summary = read_summary(output)
    return Run(
        device=summary["Device"],
        particles=int(summary["Particles"].split()[0]),
        steps=int(summary["Steps"].split()[0]),
        solver_seconds=float(summary["Solver time"].split()[0]),
        process_seconds=process_seconds,
        history=history,
        device_megabytes=float(summary["Device memory"].split()[0]),
        loads=loads,
    )
