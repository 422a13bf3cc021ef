"""Many launches, many threads and too little memory."""

import os
import re
import sys
from pathlib import Path

import pytest

import harness

BACKENDS = [*harness.TEST_BACKENDS, harness.HARDWARE]
SANITIZERS = os.environ.get("SMELT_SANITIZE", "")
MILLION = 1_000_000
SLOWDOWN = 20 if SANITIZERS else 1
MOST_GROWTH_KIB = 16 * 1024  # Less than the smallest allocation for each of a million launches.


def build(name, tmp_path_factory):
    path = tmp_path_factory.mktemp(name) / name
    harness.smeltcc(Path(__file__).with_name(f"{name}.cu"), "-std=c++17", "-ldl", "-o", path)
    return path


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build("stress", tmp_path_factory)


@pytest.fixture(scope="module")
def starved_program(tmp_path_factory):
    if sys.platform == "darwin" or SANITIZERS == "thread":
        pytest.skip("the program cannot replace the runtime's operator new")
    return build("host_memory", tmp_path_factory)


def check(backend, program, *args):
    """The result must be right, and the peak of memory stay where it was after a quarter."""
    output = harness.run_on(backend, program, *args).stdout
    assert re.fullmatch(r"right \d+\n", output)
    # A sanitizer holds freed memory back.
    assert SANITIZERS or int(output.split()[1]) <= MOST_GROWTH_KIB


@pytest.mark.parametrize(
    ("backend", "count"),
    [
        ("cpu", MILLION),
        ("vulkan", 10_000),
        ("metal", 10_000),
        (harness.HARDWARE, MILLION),
        pytest.param("vulkan", MILLION, marks=pytest.mark.slow),
        pytest.param("metal", MILLION, marks=pytest.mark.slow),
    ],
)
def test_launches_in_a_row(program, backend, count):
    # The validation layers keep some hundred bytes for each of these launches.
    check(backend, "env", "-u", "VK_INSTANCE_LAYERS", program, "launches", count // SLOWDOWN)


def test_launches_do_not_pile_up_behind_host_functions(program):
    check("cpu", program, "launches-behind-the-host", 100_000 // SLOWDOWN)


@pytest.mark.parametrize("backend", BACKENDS)
def test_eight_threads_launch_at_once(program, backend):
    check(backend, program, "eight-threads", 40)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("scenario", ["too-much-on-device", "too-much-on-host"])
def test_too_much_memory_is_refused_and_work_goes_on(program, backend, scenario):
    assert harness.run_on(backend, program, scenario).stdout.startswith("right ")


@pytest.mark.parametrize("scenario", ["exhaust-device", "exhaust-pinned"])
def test_memory_runs_out_and_comes_back(program, backend, scenario):
    assert harness.run_on(backend, program, scenario).stdout.startswith("right ")


@pytest.mark.skipif(sys.platform == "darwin" or SANITIZERS != "", reason="ulimit -v cannot be used")
def test_addresses_run_out_and_come_back(program, backend):
    bounded = ["bash", "-c", 'ulimit -v 8000000 && exec "$@"', "bash"]
    assert harness.run_on(backend, *bounded, program, "exhaust-device").stdout.startswith("right ")


# The Metal stand-in is part of the runtime's library, so its allocations cannot be spared.
@pytest.mark.parametrize(
    ("backend", "step"),
    [("cpu", 1), ("vulkan", 20), pytest.param("vulkan", 1, marks=pytest.mark.slow)],
)
def test_the_host_may_run_out_of_memory_at_any_point(starved_program, backend, step):
    output = harness.run_on(backend, starved_program, step).stdout
    assert re.fullmatch(r"cudaSuccess after [1-9]\d* refusals\n", output)
