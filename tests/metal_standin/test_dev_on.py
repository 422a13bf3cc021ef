"""`./dev on metal` runs an ordinary program on the stand-in, and changes nothing else about it."""

import pytest

import harness

SOURCE = r"""
#include <clocale>
#include <csignal>
#include <cstdio>

__global__ void greet() { printf("hello\n"); }

int main() {
  greet<<<1, 1>>>();
  cudaDeviceSynchronize();
  printf("%s %d\n", setlocale(LC_ALL, nullptr), signal(SIGPIPE, SIG_DFL) == SIG_DFL);
}
"""


@pytest.fixture(scope="module")
def program(smeltcc, tmp_path_factory):
    harness.require_standin()
    folder = tmp_path_factory.mktemp("dev_on")
    (folder / "greet.cu").write_text(SOURCE)
    smeltcc("greet.cu", "-o", "greet", cwd=folder)
    return folder / "greet"


def test_the_kernel_runs_on_the_stand_in(program, run_on, tmp_path):
    trace = tmp_path / "trace.txt"
    result = run_on("metal", program, env={"SMELT_STANDIN_TRACE": trace, "LC_ALL": "C.UTF-8"})
    assert (result.stdout, result.stderr) == ("hello\nC 1\n", "")
    assert "dispatch 'greet" in trace.read_text()


def test_a_knob_must_be_a_number(program, run_on):
    result = run_on("metal", program, env={"SMELT_STANDIN_WORKING_SET": "1G"}, check=False)
    assert result.returncode != 0
    assert "SMELT_STANDIN_WORKING_SET must be a number" in result.stderr
