from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def program(smeltcc, tmp_path_factory):
    path = tmp_path_factory.mktemp("runtime") / "scenarios"
    smeltcc(Path(__file__).with_name("scenarios.cu"), "-std=c++17", "-O1", "-o", path)
    return path
