"""Times kernels on the CPU backend beside plain OpenMP loops that do the same work.

Both are built by the same Clang at -O3 for the same instruction set, and get the same threads.
"""

import argparse
import os
import platform
import statistics
from pathlib import Path

import common
from common import SMELTCC, Command, Timing
from example import EXAMPLE, FLAGS

SOURCES = Path(__file__).parent / "cpu"
WORKLOADS = ["stream", "stencil", "nbody"]
FORCE_PARTS = ["forces.cu", "cell_list.cu", "neighbour_list.cu", "radix_sort.cu", "scan.cu"]
PROGRAMS = {name: [SOURCES.parent / "workloads" / f"{name}.cu"] for name in WORKLOADS} | {
    "loops": [SOURCES / "time_loops.cu", SOURCES / "loops.cpp"],
    "forces": [
        SOURCES / "time_forces.cu",
        SOURCES / "force_loop.cpp",
        *(EXAMPLE / name for name in [*FORCE_PARTS, "scene.cpp"]),
    ],
}
# What the CPU backend assumes by default. On ARM, Clang's default is the same.
INSTRUCTION_SET = ["-Xcompiler", "-march=x86-64-v3"] if platform.machine() == "x86_64" else []
TARGET = 1.5


def build(options: argparse.Namespace, folder: Path) -> None:
    for name, sources in PROGRAMS.items():
        if common.needs_build(folder / name, options):
            flags = [*FLAGS, *INSTRUCTION_SET, "-Xcompiler", "-fopenmp"]
            common.execute([SMELTCC, *flags, *sources, "-o", folder / name])


def measure(commands: list[Command], threads: int) -> dict[str, Timing]:
    settings = dict.fromkeys(["SMELT_CPU_THREADS", "OMP_NUM_THREADS"], str(threads))
    settings["SMELT_BACKEND"] = "cpu"
    reports = [common.measure(command, settings) for command in commands]
    return {job: timing for report in reports for job, timing in report.timings.items()}


def compare(options: argparse.Namespace, folder: Path) -> None:
    shrink = str(options.shrink or 1)
    kernels: list[Command] = [[folder / name, shrink] for name in [*WORKLOADS, "forces"]]
    loops: list[Command] = [[folder / "loops", shrink], [folder / "forces", shrink, "loop"]]
    rounds = [
        (measure(kernels, options.threads), measure(loops, options.threads))
        for _ in range(options.rounds)
    ]
    print(f"Threads: {options.threads}")
    print(f"{'':<10}{'Smelt, ms':>12}{'OpenMP, ms':>12}{'ratio':>8}")
    for job in rounds[0][0]:
        for ours, theirs in rounds:
            ours[job].require_agreement(theirs[job], job)
        smelt, openmp = (
            statistics.median(timings[job].milliseconds for timings in side)
            for side in zip(*rounds, strict=True)
        )
        verdict = "" if smelt <= TARGET * openmp else f"  above the target of {TARGET}"
        print(f"{job:<10}{smelt:>12.2f}{openmp:>12.2f}{smelt / openmp:>8.2f}{verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench cpu", description=__doc__)
    parser.add_argument(
        "--threads",
        type=common.positive(int),
        default=os.cpu_count(),
        metavar="N",
        help="for each side (default: one for each processor)",
    )
    common.add_rounds_option(parser, 3)
    common.add_program_options(parser)
    options = parser.parse_args()
    with common.program_folder(options) as folder:
        build(options, folder)
        if not options.build_only:
            compare(options, folder)


if __name__ == "__main__":
    common.run_main(main)
