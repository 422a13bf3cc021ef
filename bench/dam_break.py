"""Times examples/dam_break as built by smeltcc against the same source built by nvcc -O3.

Both builds run in turn on the same GPU, and their results must agree. Smelt's build then runs the
first steps on one CPU thread. Without NVIDIA's nvcc, only Smelt's build runs.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import common
from common import SMELTCC, BenchError
from example import Run, build, simulate
from history import largest_difference

SPACING = 0.0085
WIDEST_SPACING = 0.05
END_TIME = 1.5
WARM_UP_SECONDS = 0.001
ONE_CPU_THREAD = {"SMELT_BACKEND": "cpu", "SMELT_CPU_THREADS": "1"}
# Later the flow is chaotic, and a difference in rounding grows until it shows.
AGREEMENT_SECONDS = 0.3
AGREEMENT = 0.01
AGREEMENT_COLUMNS = ("energy", "front")


def show(label: str, run: Run) -> None:
    print(
        f"{label:<6}{run.device}: {run.particles} particles, {run.steps} steps to "
        f"{run.history[-1]['time']:g} s; solver {run.solver_seconds:.3f} s "
        f"({run.step_milliseconds:.4f} ms a step), whole process {run.process_seconds:.3f} s",
        flush=True,
    )


def show_ratio(label: str, smelt_seconds: list[float], nvcc_seconds: list[float]) -> None:
    ours, theirs = statistics.median(smelt_seconds), statistics.median(nvcc_seconds)
    print(f"Smelt / nvcc, {label}: {ours / theirs:.3f} ({ours:.3f} s / {theirs:.3f} s)")


def compare(smelt: list[Run], nvcc: list[Run]) -> bool:
    """Prints the ratios of the median times, and returns whether the results agree."""
    show_ratio("solver", [r.solver_seconds for r in smelt], [r.solver_seconds for r in nvcc])
    show_ratio("process", [r.process_seconds for r in smelt], [r.process_seconds for r in nvcc])
    until = min(AGREEMENT_SECONDS, nvcc[0].history[-1]["time"])
    agree = True
    for column in AGREEMENT_COLUMNS:
        worst = max(largest_difference(r.history, nvcc[0].history, column, until) for r in smelt)
        verdict = "within" if worst <= AGREEMENT else "NOT within"
        difference = f"{worst:.4%}, {verdict} {AGREEMENT:.0%}"
        print(f"Largest difference in {column} to {until:g} s: {difference}")
        agree = agree and worst <= AGREEMENT
    return agree


def compare_with_one_thread(program: Path, runs: list[Run], options: argparse.Namespace) -> None:
    one = simulate(program, options.spacing, options.cpu_end_time, settings=ONE_CPU_THREAD)
    show("Smelt", one)
    speed_up = one.step_milliseconds / statistics.median(run.step_milliseconds for run in runs)
    print(
        f"Speed-up over one CPU thread: {speed_up:.1f} (time for a step; the thread's is the mean "
        f"of its first {one.steps} steps, the device's of all {runs[0].steps})"
    )


def warm_up(programs: dict[str, Path], spacing: float) -> None:
    """Takes a few steps with each build, which leaves Smelt's pipelines in the disk cache."""
    devices = {
        name: simulate(path, spacing, WARM_UP_SECONDS).device for name, path in programs.items()
    }
    if "nvcc" in devices:
        common.require_same_device(devices["Smelt"], devices["nvcc"])


def benchmark(options: argparse.Namespace, folder: Path) -> bool:
    programs = {"Smelt": options.smelt_program or build(SMELTCC, [], folder / "smelt")}
    if nvcc := options.nvcc:
        programs["nvcc"] = build(nvcc, ["-arch=native"], folder / "nvcc")
    else:
        print("NVIDIA's nvcc was not found, so only Smelt's build runs.")
    warm_up(programs, options.spacing)

    runs: dict[str, list[Run]] = {name: [] for name in programs}
    for _ in range(options.rounds):
        for name, program in programs.items():
            runs[name].append(simulate(program, options.spacing, options.end_time))
            show(name, runs[name][-1])

    agree = compare(runs["Smelt"], runs["nvcc"]) if nvcc else True
    compare_with_one_thread(programs["Smelt"], runs["Smelt"], options)
    return agree


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench dam-break", description=__doc__)
    parser.add_argument(
        "--smelt-program",
        type=lambda text: Path(text).resolve(),
        metavar="FILE",
        help="the example as smeltcc built it elsewhere, with Smelt's runtime library beside it",
    )
    common.add_nvcc_option(parser)
    common.add_rounds_option(parser, 3)
    for name, default, meaning in [
        ("--spacing", SPACING, "metres between particles"),
        ("--end-time", END_TIME, "simulated seconds"),
        ("--cpu-end-time", 0.005, "simulated seconds on one CPU thread"),
    ]:
        meaning += f" (default: {default})"
        parser.add_argument(
            name, type=common.positive(float), default=default, metavar="N", help=meaning
        )
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        if not benchmark(options, Path(folder)):
            raise BenchError("the two builds' results differ")


if __name__ == "__main__":
    common.run_main(main)
