"""Every cases/*/NAME.cu must print exactly NAME.expected, on every backend.

A line `// flags: ...` in the source adds to the compiler's command line.
"""

import sys
from pathlib import Path

import pytest

import harness

CASES = Path(__file__).parent / "cases"


def cases():
    for expected in sorted(CASES.glob("*/*.expected")):
        name = f"{expected.parent.name}/{expected.stem}"
        yield pytest.param(
            expected.with_suffix(".cu"), id=name, marks=pytest.mark.xdist_group(name)
        )


@pytest.fixture(scope="module", params=list(cases()))
def source(request):
    return request.param


@pytest.fixture(scope="module")
def program(source, smeltcc, tmp_path_factory):
    folder = tmp_path_factory.mktemp(source.stem)
    flags = ["-std=c++17", "-O3", "--keep", "--keep-dir", folder, *harness.extra_flags(source)]
    smeltcc(source, *flags, "-o", folder / source.stem, cwd=source.parent)
    return folder / source.stem


def hidden_features(source, backend):
    """The settings of SMELT_VULKAN_DISABLE to run with: also those that force Apple's lowerings."""
    if source.parent.name in ("core", "memory"):
        if backend == harness.HARDWARE:
            return ["", "like-apple"]
        # Software Vulkan has no warps of 32, and takes minutes to build fpmath's software doubles.
        if backend == "vulkan" and source.stem != "fpmath":
            return ["", "Float64,GlobalInt64Atomics,SharedInt64Atomics"]
    return [""]


def check_both_routes(program, expected):
    for takes_mps in (1, 0):
        result = harness.run_on_standin(program.parent, program, env={"SMELT_MPS": takes_mps})
        assert result.stdout == expected, f"SMELT_MPS={takes_mps}"
        methods = harness.mps_methods(result.calls)
        assert methods >= harness.MPS_METHODS[program.name] if takes_mps else not methods


@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_output(source, program, backend, run_on):
    expected = source.with_suffix(".expected").read_bytes().decode()
    for hidden in hidden_features(source, backend):
        result = run_on(backend, program, env={"SMELT_VULKAN_DISABLE": hidden} if hidden else None)
        assert result.stdout == expected, f"SMELT_VULKAN_DISABLE={hidden}"
    is_on_standin = backend == "metal" and sys.platform != "darwin"
    if is_on_standin and source.parent.name == "libs" and source.stem in harness.MPS_METHODS:
        check_both_routes(program, expected)


def test_spirv_is_valid(source, program):
    if "__global__" not in source.read_text() or "-lnvrtc" in harness.extra_flags(source):
        pytest.skip("the case has no kernel for smeltcc to compile")
    harness.validate_spirv(program.parent)
