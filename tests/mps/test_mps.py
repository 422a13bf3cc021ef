"""smelt/metal.h and the route to MPS, on the stand-in."""

import math
import re
import sys

import pytest

import harness

PROGRAM = harness.BUILD / "tests" / "mps" / "mps_scenarios"


@pytest.fixture
def run(tmp_path):
    def run_scenario(scenario, env=None, **settings):
        return harness.run_on_standin(tmp_path, PROGRAM, scenario, env=env, **settings)

    return run_scenario


def graphs(calls):
    return [int(number) for number in re.findall(r"^mps graph=(\d+)", calls, re.MULTILINE)]


def test_the_manual_has_the_current_mapping():
    harness.run(sys.executable, harness.ROOT / "scripts" / "library_table.py", "--check")


def test_all_kinds_of_work_keep_the_streams_order(run):
    result = run("order")
    assert result.stdout == "113113 cudaSuccess\n1 0\n"
    assert len(graphs(result.calls)) == 6


def test_own_work_is_resident_and_ordered_without_residency_sets(run):
    assert run("order", VIRTUAL=1).stdout == "113113 cudaSuccess\n1 0\n"


def test_a_captured_graph_repeats_the_work(run):
    result = run("capture")
    assert result.stdout == "0 cudaSuccess\n113113 cudaSuccess\n0\n"
    assert len(graphs(result.calls)) == 6


def test_managed_memory_has_an_address_and_a_place(run):
    result = run("managed")
    assert result.stdout == "113 cudaSuccess\n1 1 4 1\n"
    assert len(graphs(result.calls)) == 3


def test_a_bad_configuration_is_the_last_error(run):
    result = run("refusals")
    errors = ["cudaErrorInvalidValue"] * 2 + ["cudaErrorLaunchOutOfResources"] * 3
    assert result.stdout.split() == [*errors, "cudaSuccess", "0"]
    assert "kernel append needs 1024 threads in a block" in result.stderr
    assert result.calls.count("groups=1x1x1 group=1x1x1") == 1


def test_long_launches_get_batches_of_their_own(run):
    assert run("long-launches", WATCHDOG=20_000).stdout == "12 cudaSuccess\n"


def test_mps_is_taken_up_to_each_limit_and_no_further(run):
    result = run("limits")
    assert result.stdout == "11111 00000 cudaSuccess\n"
    assert len(graphs(result.calls)) == 5


def test_what_mps_may_get_wrong_is_declined(run):
    result = run("exceptions")
    assert result.stdout == "pooling\ncudaSuccess\n"
    assert len(graphs(result.calls)) == 1


def test_graphs_are_reused_by_shape_and_the_cache_is_bounded(run):
    used = graphs(run("reuse").calls)
    assert used[:3] == [1, 2, 1]
    assert used.count(1) == 8
    assert used[-1] == 603


def test_a_product_blends_in_place_with_no_copy(run):
    result = run("product")
    rows = ["19 43 -1 22 50", "19 43 -1 22 50", "38 86 -1 44 100"]
    assert result.stdout == "".join(f"{row} cudaSuccess\n" for row in rows)
    assert len(graphs(result.calls)) == 3
    assert "transpose" not in result.calls


def test_fourier_transforms(run):
    assert run("fourier").stdout.replace(" cudaSuccess", "").splitlines() == [
        "63 0 -18 15.588 -49 0 14 -12.124",
        "6 12 24 48 96 192",
        "1 0 0 -1 -1 0 0 1",
        "1 0 0 1 -1 0 0 -1",
    ]


def test_recurrent_layers(run):
    def sigmoid(value):
        return 1 / (1 + math.exp(-value))

    states, cell = [4.0], 0.0
    for x in (1, 2):
        cell = sigmoid(2 * x) * cell + sigmoid(x + states[-1]) * math.tanh(-x)
        states.append(sigmoid(1) * math.tanh(cell))
    lstm = " ".join(f"{value:.3f}".rstrip("0") for value in [*states[1:], states[-1], cell])
    assert run("recurrent").stdout == f"7 6 7 cudaSuccess\n{lstm} cudaSuccess\n"


@pytest.mark.parametrize(
    ("env", "output"),
    [
        ({}, "1 cudaSuccess"),
        ({"SMELT_MPS": 0}, "0 cudaSuccess"),
        ({"SMELT_STANDIN_VIRTUAL": 1}, "0 cudaSuccess"),
        ({"SMELT_STANDIN_NAME": "Apple Paravirtual device"}, "0 cudaSuccess"),
    ],
)
def test_where_the_route_is_open(run, env, output):
    assert run("offer", env).stdout == output + "\n"


def test_another_backend_takes_no_metal_work():
    harness.require_standin()
    result = harness.run(PROGRAM, "offer", env={"SMELT_BACKEND": "cpu"})
    assert result.stdout == "0 cudaErrorNotSupported\n"
    assert "nothing needs the Metal backend" in result.stderr
