"""The dam break's build, which the tests with and without MPI share."""

import pytest

import common
import example


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "build"
    return example.build(common.SMELTCC, ["--keep", "--keep-dir", str(folder)], folder)
