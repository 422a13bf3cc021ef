"""Times examples/dam_break, built with MPI, on more ranks and on more particles.

strong   One case on 1, 2, 4 and more CPU ranks of one thread each.
weak     The same, with a finer spacing for more ranks, so that each has as much water.
copies   The first run of `weak`, several times at once. They exchange nothing, so their efficiency
         is the most that this machine's cores allow.
balance  The busiest rank's load as the water crosses the tank, with balancing and without.
sizes    Time and memory for a particle on the default device, up to 100 times the full case.

Open MPI takes further settings from OMPI_MCA_* variables.
"""

import argparse
import itertools
import os
import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import common
from common import SMELTCC
from dam_break import ONE_CPU_THREAD
from example import MPI_FLAGS, Run, build, simulate
from history import History

# A step lasts about this long for each metre of spacing.
STEP_SECONDS_PER_METRE = 0.0101
# The spacings of `sizes`, as fractions of the first.
REFINEMENTS = [1, 0.66, 0.446, 0.305, 0.2]
LOAD_PERIOD = 0.1


def end_time_for(options: argparse.Namespace, spacing: float) -> float:
    return float(options.end_time or options.steps * STEP_SECONDS_PER_METRE * spacing)


def on_ranks(options: argparse.Namespace, ranks: int, spacing: float, *more: str) -> Run:
    launcher = ["mpirun", "-np", str(ranks)]
    end_time = end_time_for(options, spacing)
    return simulate(options.program, spacing, end_time, "tank", ONE_CPU_THREAD, launcher, more)


def doublings(most: int) -> list[int]:
    return [2**power for power in range(most.bit_length())]


def fluid_steps_per_second(run: Run) -> float:
    return run.history[0]["fluid_particles"] * run.steps / run.solver_seconds


def scale(options: argparse.Namespace) -> None:
    """Efficiency counts only the water, since the share of cheap wall particles varies."""
    print("Ranks  Particles  Steps  ms a step  Efficiency")
    first = None
    for ranks in doublings(options.ranks):
        refinement = ranks ** (1 / 3) if options.study == "weak" else 1
        run = on_ranks(options, ranks, options.spacing / refinement)
        first = first or run
        efficiency = fluid_steps_per_second(run) / (ranks * fluid_steps_per_second(first))
        print(
            f"{ranks:5} {run.particles:10} {run.steps:6} {run.step_milliseconds:10.2f} "
            f"{efficiency:11.0%}",
            flush=True,
        )


def copies(options: argparse.Namespace) -> None:
    def step_milliseconds(_: int) -> float:
        end_time = end_time_for(options, options.spacing)
        run = simulate(options.program, options.spacing, end_time, settings=ONE_CPU_THREAD)
        return run.step_milliseconds

    print("Copies  ms a step in the slowest  Efficiency")
    first = None
    for count in doublings(options.ranks):
        with ThreadPoolExecutor(count) as pool:
            slowest = max(pool.map(step_milliseconds, range(count)))
        first = first or slowest
        print(f"{count:6} {slowest:25.2f} {first / slowest:11.0%}", flush=True)


def excess_loads(loads: History, period: float) -> dict[float, float]:
    """By how much the busiest rank exceeded the mean in each period, by the period's end."""
    busy = {
        time: [row["busy_seconds"] for row in rows]
        for time, rows in itertools.groupby(loads, lambda row: row["time"])
        if abs(time / period - round(time / period)) < 1e-6
    }
    excess = {}
    for start, end in itertools.pairwise(busy):
        seconds = [after - before for before, after in zip(busy[start], busy[end], strict=True)]
        excess[end] = max(seconds) / statistics.mean(seconds) - 1
    return excess


def balance(options: argparse.Namespace) -> None:
    for label, more in [("on", []), ("off", ["--no-balance"])]:
        run = on_ranks(options, options.ranks, options.spacing, *more)
        print(f"Balancing {label}: {run.particles} particles, solver {run.solver_seconds:.2f} s")
        fronts = {row["time"]: row["front"] for row in run.history}
        for time, excess in excess_loads(run.loads, LOAD_PERIOD).items():
            print(f"  to {time:.1f} s, front at {fronts[time]:.2f} m: {excess:+.1%}")
        worst = max(excess_loads(run.loads, 0.01).values(), default=0)
        print(f"  in the worst 0.01 s: {worst:+.1%}", flush=True)


def sizes(options: argparse.Namespace) -> None:
    simulate(options.program, options.spacing, 0.001)  # Leaves the pipelines in the disk cache.
    print(" Particles  Steps  ms a step  ns a particle  Bytes a particle")
    for spacing in (options.spacing * refinement for refinement in REFINEMENTS):
        run = simulate(options.program, spacing, end_time_for(options, spacing))
        print(
            f"{run.particles:10} {run.steps:6} {run.step_milliseconds:10.3f} "
            f"{1e6 * run.step_milliseconds / run.particles:14.2f} "
            f"{1e6 * run.device_megabytes / run.particles:17.0f}  {run.device}",
            flush=True,
        )


Study = Callable[[argparse.Namespace], None]
STUDIES: dict[str, tuple[Study, dict[str, float]]] = {
    "strong": (scale, {"spacing": 0.0085, "steps": 40}),
    "weak": (scale, {"spacing": 0.0135, "steps": 60}),
    "copies": (copies, {"spacing": 0.0135, "steps": 60}),
    "balance": (balance, {"spacing": 0.022, "end_time": 0.8, "ranks": 4}),
    "sizes": (sizes, {"spacing": 0.0085, "steps": 200}),
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench scaling",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--program", type=Path, help="the example, already built with MPI")
    parser.add_argument("--ranks", type=int, default=os.cpu_count(), help="the most to run")
    parser.add_argument("--spacing", type=float, help="metres between particles, in the first run")
    parser.add_argument("--steps", type=int, help="about how many steps each run takes")
    parser.add_argument("--end-time", type=float, help="simulated seconds, in place of --steps")
    parser.set_defaults(**STUDIES[parser.parse_args().study][1])
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        program = options.program or build(SMELTCC, MPI_FLAGS, Path(folder) / "build")
        options.program = program.resolve()
        STUDIES[options.study][0](options)


if __name__ == "__main__":
    common.run_main(main)
