"""examples/lenet learns, and follows the losses of the same source built by nvcc."""

import re

import pytest

import harness

EXAMPLE = harness.ROOT / "examples" / "lenet"
# At these steps, with cuDNN 9.19 on an H100 and TF32 off.
NVCC_LOSSES = {1: 3.1555, 10: 2.2558, 50: 0.5803}


@pytest.fixture(scope="module")
def lenet(smeltcc, tmp_path_factory):
    program = tmp_path_factory.mktemp("lenet") / "lenet"
    sources = [*EXAMPLE.glob("*.cu"), *EXAMPLE.glob("*.cpp")]
    smeltcc("-O1", "-std=c++17", *sources, "-lcudnn", "-lcublas", "-o", program)
    return program


def train(lenet, backend, steps):
    """Returns the accuracy, in percent."""
    output = harness.run_on(backend, lenet, steps).stdout
    losses = {int(step): float(loss) for step, loss in re.findall(r"Step (\d+): loss (.+)", output)}
    for step, expected in NVCC_LOSSES.items():
        if step <= steps:
            assert losses[step] == pytest.approx(expected, rel=0.01)
    return float(re.search(r"([\d.]+)%", output)[1])


@pytest.mark.parametrize("backend", ["cpu", harness.HARDWARE])
def test_it_learns(lenet, backend):
    assert train(lenet, backend, 70) > 80


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["vulkan", "metal"])
def test_it_starts_the_same_on_the_slow_backends(lenet, backend):
    train(lenet, backend, 10)


def test_a_bad_argument(lenet):
    result = harness.run(lenet, "ten", check=False)
    assert (result.returncode, result.stderr) == (2, "Usage: lenet [STEPS]\n")
