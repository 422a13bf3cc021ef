"""Memory that is shared with OpenGL and Vulkan. The programs check their own results."""

import sys
from pathlib import Path

import pytest

import harness

HERE = Path(__file__).parent
NO_DISPLAY = 2

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="macOS lacks EGL and opaque files")


@pytest.fixture(scope="module")
def opengl(smeltcc, tmp_path_factory):
    """opengl(backend, profile, *scenarios, env=None) -> CompletedProcess"""
    if not Path("/usr/include/EGL/egl.h").exists():
        harness.unavailable("EGL's headers are not installed")
    program = tmp_path_factory.mktemp("opengl") / "opengl"
    smeltcc(HERE / "opengl.cu", "-lEGL", "-lOpenGL", "-o", program)

    def run(backend, *arguments, env=None):
        result = harness.run_on(backend, program, *arguments, env=env, check=False)
        if result.returncode == NO_DISPLAY:
            harness.unavailable("EGL has no device with OpenGL 4.4")
        assert result.returncode == 0, result.stdout + result.stderr
        return result

    return run


@pytest.fixture(scope="module")
def vulkan(smeltcc, tmp_path_factory):
    program = tmp_path_factory.mktemp("vulkan") / "vulkan"
    smeltcc(HERE / "vulkan.cu", "-lvulkan", "-o", program)
    return program


def what_is_not_right(result):
    assert result.stdout
    return [line for line in result.stdout.splitlines() if not line.endswith(": right")]


@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_buffers_and_images_pass_both_ways(opengl, backend):
    result = opengl(backend, "core", "buffers", "never-unmapped", "formats", "targets", "state")
    assert what_is_not_right(result) == []


def test_the_compatibility_profile(opengl):
    assert what_is_not_right(opengl("cpu", "compatibility", "formats", "state")) == []


def test_opengl_2(opengl):
    old = {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    assert what_is_not_right(opengl("cpu", "compatibility", "buffers", "targets", env=old)) == []


def test_misuse_has_cudas_statuses(opengl):
    """They were recorded with nvcc 13.0 on an H100."""
    result = opengl("cpu", "core", "statuses")
    assert result.stdout == (HERE / "statuses.expected").read_text()
    assert "smelt: an OpenGL image of internal format 0x8cac cannot be shared" in result.stderr


def test_only_a_context_that_has_the_object_may_map_it(opengl):
    result = opengl("cpu", "core", "contexts")
    assert what_is_not_right(result) == [
        "one that does not: cudaErrorInvalidGraphicsContext",
        "none: cudaErrorInvalidGraphicsContext",
        "unregister: cudaSuccess",
        "again: cudaErrorInvalidResourceHandle",
        "OpenGL ES: cudaErrorNotSupported",
    ]
    assert "smelt: sharing needs desktop OpenGL" in result.stderr


@pytest.mark.parametrize("backend", ["vulkan", harness.HARDWARE])
def test_vulkans_memory_is_shared(vulkan, backend, run_on):
    result = run_on(backend, vulkan, "memory")
    assert what_is_not_right(result) == ["beyond the end: cudaErrorInvalidValue"]


def test_vulkans_semaphores_order_both_sides(vulkan, run_on):
    """Software Vulkan cannot export a semaphore."""
    assert what_is_not_right(run_on(harness.HARDWARE, vulkan, "semaphores")) == []


def test_what_cannot_be_imported_is_printed(vulkan, backend, run_on):
    result = run_on(backend, vulkan, "refusals")
    assert result.stdout.splitlines() == [
        "no file: " + ("cudaErrorInvalidValue" if backend == "vulkan" else "cudaErrorNotSupported"),
        "a handle of Windows: cudaErrorNotSupported",
        "a semaphore: cudaErrorNotSupported",
    ]
    assert "smelt: memory must come as a file descriptor" in result.stderr
    assert "cannot import a semaphore; that needs the Vulkan backend" in result.stderr
