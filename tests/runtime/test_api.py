"""Graphs, pools and NVML beyond what can be recorded from CUDA, and the table of the API."""

import sys
from pathlib import Path

import pytest

import harness


@pytest.fixture(scope="module")
def program(smeltcc, tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "scenarios"
    smeltcc(Path(__file__).with_name("api_scenarios.cu"), "-std=c++17", "-O1", "-o", path)
    return path


def test_every_declared_function_is_defined_and_in_the_manual():
    harness.run(sys.executable, harness.ROOT / "scripts" / "api_table.py", "--check")


def test_a_copy_node_sees_what_a_host_node_wrote(program, backend, run_on):
    assert run_on(backend, program, "ordinary-memory-in-graph").stdout == "42\n"


def test_a_memset_node_fills_long_rows_with_words(program, backend, run_on):
    assert run_on(backend, program, "wide-pattern").stdout == "0 wrong\n"


def test_freed_memory_is_reused_in_streams_and_graphs(program, run_on):
    lines = run_on("cpu", program, "reuse").stdout.splitlines()
    assert lines == ["1", "cudaErrorInvalidValue", "1", "1048576 0"]


def test_a_reset_destroys_graphs_and_captures(program, backend, run_on):
    lines = run_on(backend, program, "reset").stdout.splitlines()
    assert lines == ["1", "cudaSuccess", "cudaErrorInvalidValue", "42"]


def test_a_graph_prints_its_nodes_and_edges(program, run_on):
    lines = run_on("cpu", program, "dot").stdout.splitlines()
    assert [line for line in lines if "->" in line] == ["n0 -> n1;", "n1 -> n2;", "n2 -> n3;"]
    assert 'n2 [label="addOne(int*) <<<1x1x1, 1x1x1>>>"];' in lines
    assert lines[-2:] == ["}", "cudaSuccess"]


@pytest.mark.parametrize(
    ("scenario", "subject"), [("cluster", "clusters"), ("between-processes", "cudaIpcGetMemHandle")]
)
def test_what_is_unsupported_is_printed(program, run_on, scenario, subject):
    result = run_on("cpu", program, scenario)
    assert result.stdout == "cudaErrorNotSupported\n"
    assert f"smelt: {subject}" in result.stderr


def test_nvml_describes_the_runtimes_device(program, backend, run_on):
    result = run_on(backend, program, "nvml")
    assert result.stdout.splitlines() == [
        "Uninitialized",
        "Not Found",
        "1 1 1",
        "Insufficient Size",
        "Not Supported",
        "Uninitialized",
    ]
    assert "smelt: nvmlDeviceGetPowerUsage" in result.stderr
