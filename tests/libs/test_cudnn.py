"""What the cuDNN sweep cannot show: C programs, graphs, the older calls, and Smelt's messages."""

import sys
from pathlib import Path

import pytest
import sweeps

import harness

C_PROGRAM = r"""
#include <cudnn.h>
#include <cudnn_cnn_infer.h>
#include <stdio.h>
int main(void) {
  cudnnTensorDescriptor_t tensor;
  char message[100];
  cudnnCreateTensorDescriptor(&tensor);
  cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 0, 1, 1);
  cudnnGetLastErrorString(message, sizeof message);
  printf("%d %s", cudnnGetVersion() == CUDNN_VERSION, message);
  return cudnnDestroyTensorDescriptor(tensor);
}
"""


@pytest.fixture(scope="module")
def properties(smeltcc, tmp_path_factory):
    program = tmp_path_factory.mktemp("cudnn") / "properties"
    smeltcc(Path(__file__).parent / "cudnn" / "properties.cu", "-lcudnn", "-o", program)
    return program


@pytest.mark.parametrize(
    "backend",
    [
        "cpu",
        harness.HARDWARE,
        pytest.param("vulkan", marks=pytest.mark.slow),
        pytest.param("metal", marks=pytest.mark.slow),
    ],
)
def test_properties_hold(properties, backend):
    result = harness.run_on(backend, properties)
    for line in sweeps.lines_by_name(result.stdout).values():
        assert set(line.split(" | ")[1:]) == {"1"}, line
    refusal = "cudnnScaleTensor does not support data other than float, double, half and bfloat16"
    assert result.stderr.count(refusal) == 1


def test_a_c_program(tmp_path):
    (tmp_path / "a.c").write_text(C_PROGRAM)
    folders = [f"-I{harness.BUILD}/include", f"-L{harness.BUILD}/lib64"]
    harness.run("cc", "-std=c99", "-Wall", "-Werror", "a.c", *folders, "-lcudnn", cwd=tmp_path)
    output = harness.run(tmp_path / "a.out").stdout
    assert output == "1 cudnnSetTensor4dDescriptor: CUDNN_STATUS_BAD_PARAM"


def test_the_benchmark_runs():
    script = harness.ROOT / "bench" / "library.py"
    result = harness.run(
        sys.executable, script, "cudnn", "--shrink=64", env={"SMELT_BACKEND": "cpu"}
    )
    assert "NHWC filter gradient, all 53" in result.stdout
