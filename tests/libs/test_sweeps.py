"""Each library must agree with what NVIDIA's printed for the same sweep, in NAME_sweep.recorded."""

from pathlib import Path

import pytest
import sweeps

import harness

HERE = Path(__file__).parent
# How many cases of each family to run. A GPU runs the slow families too, as does `-m slow`.
SLICE = {"cpu": [1000], "vulkan": [2], "metal": [4], harness.HARDWARE: []}
# cuBLAS has many kernels for each type, and a family's first case is in one type only.
THIN_SLICE = {("cublas_sweep", "vulkan"): [1], ("cublas_sweep", "metal"): [1]}


def libraries():
    for record in sorted(HERE.glob("*_sweep.recorded")):
        yield pytest.param(record, id=record.stem, marks=pytest.mark.xdist_group(record.stem))


@pytest.fixture(scope="module", params=list(libraries()))
def record(request):
    return request.param


@pytest.fixture(scope="module")
def program(record, smeltcc, tmp_path_factory):
    source = record.with_suffix(".cu")
    program = tmp_path_factory.mktemp(source.stem) / source.stem
    smeltcc(source, "-std=c++17", *harness.extra_flags(source), "-o", program, cwd=HERE)
    return program


def check(record, program, backend, arguments, env=None):
    ours = harness.run_on(backend, program, *arguments, env=env).stdout
    wrong = sweeps.disagreements(record.read_text(), ours)
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("backend", SLICE)
def test_agrees_with_nvidia(record, program, backend):
    check(record, program, backend, THIN_SLICE.get((record.stem, backend), SLICE[backend]))
    if (record.stem, backend) == ("cublas_sweep", "metal"):
        # Only so does a machine without a GPU run the tile that uses matrix units.
        check(record, program, backend, [4, "wide"], {"SMELT_MPS": 0})


@pytest.mark.slow
@pytest.mark.parametrize(("backend", "mps"), [("vulkan", 0), ("metal", 0), ("metal", 1)])
def test_all_of_it_agrees(record, program, backend, mps):
    check(record, program, backend, [], {"SMELT_MPS": mps})
