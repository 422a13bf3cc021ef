"""The benchmarks that need no GPU: of compiling, and of the CPU backend. No time is judged."""

import re
import sys

import pytest

import harness


def bench(script, *arguments):
    return harness.run(
        sys.executable, "-B", harness.ROOT / "bench" / script, "--rounds", "1", *arguments
    ).stdout


def test_compiling_is_timed_against_the_named_compiler(tmp_path):
    nvcc = tmp_path / "nvcc"
    nvcc.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c pass\n')
    nvcc.chmod(0o755)
    source = tmp_path / "one.cu"
    source.write_text("__global__ void clear(int* out) { *out = 0; }\n")
    output = bench("compile.py", source, "--pairs", "1", "--nvcc", nvcc)
    for row in ("one", "Median", "20 kernels"):
        assert re.search(rf"^{row}( +[\d.]+){{6}}$", output, re.MULTILINE)
    assert "Growth" in output


@pytest.mark.slow
def test_the_kernels_agree_with_the_openmp_loops():
    output = bench("cpu.py", "--shrink", "256", "--threads", "2")
    for row in ("stream", "stencil", "nbody", "forces"):
        assert re.search(rf"^{row}( +[\d.]+){{3}}", output, re.MULTILINE)
