"""Runs the experiments' collapsing column, and compares its surge front with their measurements.

As in the papers, T = t sqrt(2g / a) and Z = front / a, where a is the column's width.
"""

import argparse
import itertools
import math
import sys
from pathlib import Path

from common import BenchError
from example import EXAMPLE, simulate
from history import History, largest, read_csv
from plot import Point, draw_plot

GRAVITY = 9.81
TOLERANCE = 0.2
END_TIME = 0.46  # A little past the last measurement.
SOURCE_NAMES = {
    "martin_moyce": "Martin and Moyce, 1952",
    "koshizuka_oka": "Koshizuka and Oka, 1996",
}


def read_experiments() -> dict[str, list[Point]]:
    experiments: dict[str, list[Point]] = {}
    for row in read_csv(EXAMPLE / "front_experiments.csv"):
        points = experiments.setdefault(SOURCE_NAMES[row["source"]], [])
        points.append((float(row["T"]), float(row["Z"])))
    return experiments


def scaled_front(history: History) -> list[Point]:
    width = history[0]["front"]
    return [(row["time"] * math.sqrt(2 * GRAVITY / width), row["front"] / width) for row in history]


def interpolate(curve: list[Point], x: float) -> float:
    for (x0, y0), (x1, y1) in itertools.pairwise(curve):
        if x0 <= x <= x1:
            return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
    raise BenchError(f"the run ends before T = {x}")


def largest_error(front: list[Point], measured: list[Point]) -> float:
    return largest(interpolate(front, time) / distance - 1 for time, distance in measured)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built example")
    parser.add_argument("--spacings", type=float, nargs="+", default=[0.0122, 0.0085, 0.005])
    parser.add_argument("--plot", type=Path, metavar="FILE", help="write the plot as SVG")
    options = parser.parse_args()

    experiments = read_experiments()
    fronts = {}
    within = True
    for spacing in options.spacings:
        run = simulate(options.program.resolve(), spacing, END_TIME, "column")
        front = fronts[f"Spacing {1e3 * spacing:g} mm"] = scaled_front(run.history)
        print(f"Spacing {spacing:g} m, {run.particles} particles, on {run.device}")
        for name, measured in experiments.items():
            error = largest_error(front, measured)
            print(f"  Largest difference from {name}: {error:.1%}", flush=True)
            within = within and error <= TOLERANCE
    if options.plot:
        labels = ("Time, t √(2g / a)", "Front, x / a")
        options.plot.write_text(draw_plot(labels, fronts, experiments, TOLERANCE), "utf-8")
    return 0 if within else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchError, OSError) as error:
        sys.exit(f"surge_front: {error}")
