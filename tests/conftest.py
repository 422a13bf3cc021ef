"""The fixtures and hooks that all tests share."""

import os

import pytest

import harness

# These pass on Mesa 26.2's lavapipe, which ./dev prefers and CI must have.
WRONG_ON_DEBIAN_12_LAVAPIPE = {
    "test_output[intrinsics/atomics-vulkan]": "compare-and-swap",
    "test_every_function_is_within_its_bound[vulkan]": "products with directed rounding",
}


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


def pytest_runtest_setup(item):
    fault = WRONG_ON_DEBIAN_12_LAVAPIPE.get(item.name)
    if fault and not os.environ.get("CI") and harness.has_debian_12_lavapipe():
        item.add_marker(pytest.mark.xfail(reason=f"Debian 12's lavapipe gets {fault} wrong"))
