"""Times a launch from Python against one from C++, and a `compile` that the disk cache answers.

A launch is timed in the calling thread's processor time, and a compilation in the process's and
by the clock. Each figure is the least of the rounds.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import common
import cuda_to_metal_mps as cuda
from common import SMELTCC, BenchError, execute

SOURCE = Path(__file__).with_suffix(".cu")
LAUNCHES = 1024


def launch_from_cpp(rounds: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "launches")
        execute([SMELTCC, "-O2", SOURCE, "-o", program])
        return float(execute([program, str(rounds), str(LAUNCHES)]).split()[-1])


def launch_from_python(rounds: int) -> float:
    kernel = cuda.compile(SOURCE).axpy
    x, y = cuda.zeros(32), cuda.zeros(32)
    times = []
    for _ in range(rounds):
        start = time.thread_time()
        for _ in range(LAUNCHES):
            kernel((1,), (32,), (32, 2.0, x, y))
        times.append(time.thread_time() - start)
        cuda.synchronize()
    return min(times) / LAUNCHES


def cached_compilation(rounds: int, clock: Callable[[], float]) -> float:
    """It includes loading the module and finding the kernel."""
    times = []
    for _ in range(rounds):
        start = clock()
        cuda.compile(SOURCE).get_function("axpy")
        times.append(clock() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench python", description=__doc__)
    common.add_rounds_option(parser, 50)
    rounds = parser.parse_args().rounds
    try:
        cpp, python = launch_from_cpp(rounds) * 1e6, launch_from_python(rounds) * 1e6
        elapsed = cached_compilation(rounds, time.perf_counter) * 1e3
        processor = cached_compilation(rounds, time.process_time) * 1e3
    except cuda.Error as error:
        raise BenchError(error) from error
    print(cuda.device_name())
    print(f"launch: {cpp:.1f} us from C++, {python:.1f} us from Python, {python - cpp:+.1f} us")
    print(f"cached compile: {elapsed:.1f} ms, with {processor:.1f} ms of processor time")


if __name__ == "__main__":
    common.run_main(main)
