"""The fixtures that all tests share."""

import pytest

import harness


@pytest.fixture(scope="session")
def smeltcc():
    """smeltcc(*args, cwd=None, check=True) -> CompletedProcess"""
    return harness.smeltcc


@pytest.fixture(scope="session")
def run_on():
    """run_on(backend, program, *args, env=None, check=True) -> CompletedProcess"""
    return harness.run_on


@pytest.fixture(params=harness.TEST_BACKENDS)
def backend(request):
    return request.param


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keeps a file's tests in one process, so that what its fixtures compile is compiled once."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
