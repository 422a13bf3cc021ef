"""CUB algorithms that take too long to compile for the conformance programs."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def program(smeltcc, tmp_path_factory):
    path = tmp_path_factory.mktemp("cub") / "program"
    smeltcc(Path(__file__).with_name("direct_look_back.cu"), "-O2", "-o", path)
    return path


def test_direct_look_back(program, backend, run_on):
    assert run_on(backend, program).stdout == "3200 runs, 0 wrong\nbatch equal\n"
