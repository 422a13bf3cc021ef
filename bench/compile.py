"""Times smeltcc beside nvcc: on whole files, and on files with more and more kernels.

Without NVIDIA's nvcc, it times smeltcc alone. Each cell has the seconds that passed, and those
that all processors spent.
"""

import argparse
import resource
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import common
from example import FLAGS

WORKLOADS = sorted((Path(__file__).parent / "workloads").glob("*.cu"))
# A pair of kernels, one with shared memory and barriers, and the code that launches them.
KERNEL_PAIR = """
__global__ void sum@(const float* x, float* total, int n) {
  __shared__ float part[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = i < n ? expf(x[i] * @.5f) : 0;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, part[0]);
}
__global__ void scale@(float* x, const float* total, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    x[i] = (x[i] + @.5f) / *total;
}
void normalise@(float* x, float* total, int n) {
  sum@<<<(n + 255) / 256, 256>>>(x, total, n);
  scale@<<<64, 256>>>(x, total, n);
}
"""


class Cost(NamedTuple):
    wall: float
    processor: float

    def over(self, other: "Cost") -> "Cost":
        return Cost(self.wall / other.wall, self.processor / other.processor)

    def less(self, other: "Cost") -> "Cost":
        return Cost(self.wall - other.wall, self.processor - other.processor)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_once(compiler: Path, source: Path, scratch: Path) -> Cost:
    start = Cost(time.perf_counter(), processor_seconds())
    common.execute([compiler, *FLAGS, "-arch=sm_75", "-c", source, "-o", scratch / "out.o"])
    return Cost(time.perf_counter(), processor_seconds()).less(start)


def median_cost(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def print_row(label: str, costs: Sequence[Cost]) -> None:
    print(
        f"{label:<28}" + "".join(f"{wall:>11.2f}{busy:>7.2f}" for wall, busy in costs), flush=True
    )


def time_file(source: Path, options: argparse.Namespace, scratch: Path) -> list[Cost]:
    """Prints and returns a row: smeltcc's cost, and with nvcc also that one's and their ratio."""
    compilers = [common.SMELTCC, *filter(None, [options.nvcc])]
    rounds = [
        [time_once(compiler, source, scratch) for compiler in compilers]
        for _ in range(options.rounds)
    ]
    row = [median_cost(costs) for costs in zip(*rounds, strict=True)]
    if options.nvcc:
        row.append(row[0].over(row[1]))
    print_row(source.stem, row)
    return row


def time_growth(options: argparse.Namespace, scratch: Path) -> None:
    rows = []
    for pairs in (0, options.pairs, 10 * options.pairs):
        source = scratch / f"{2 * pairs} kernels.cu"
        source.write_text("".join(KERNEL_PAIR.replace("@", str(i)) for i in range(pairs)))
        rows.append(time_file(source, options, scratch)[:2])
    growth = [many.less(no).over(few.less(no)) for no, few, many in zip(*rows, strict=True)]
    print_row("Growth beyond 0 kernels", growth)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench compile", description=__doc__)
    parser.add_argument(
        "files", nargs="*", type=Path, default=WORKLOADS, help="default: those of bench/workloads"
    )
    parser.add_argument(
        "--pairs",
        type=common.positive(int),
        default=20,
        metavar="N",
        help="pairs of kernels in the smaller generated file (default: 20)",
    )
    common.add_rounds_option(parser, 3)
    common.add_nvcc_option(parser)
    options = parser.parse_args()
    titles = ["smeltcc", "nvcc", "smeltcc / nvcc"] if options.nvcc else ["smeltcc"]
    print(" " * 28 + "".join(f"{title:>18}" for title in titles))
    with tempfile.TemporaryDirectory() as scratch:
        rows = [time_file(source, options, Path(scratch)) for source in options.files]
        print_row("Median", [median_cost(column) for column in zip(*rows, strict=True)])
        time_growth(options, Path(scratch))


if __name__ == "__main__":
    common.run_main(main)
