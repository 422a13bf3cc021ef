"""Every cases/*/NAME.cu must print exactly NAME.expected, on every backend.

A line `// flags: ...` in the source adds to the compiler's command line.
"""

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


def expected(source):
    return source.with_suffix(".expected").read_bytes().decode()


@pytest.fixture(scope="module", params=list(cases()))
def source(request):
    return request.param


@pytest.fixture(scope="module")
def program(source, smeltcc, tmp_path_factory):
    folder = tmp_path_factory.mktemp(source.stem)
    flags = ["-std=c++17", "-O3", "--keep", "--keep-dir", folder, *harness.extra_flags(source)]
    smeltcc(source, *flags, "-o", folder / source.stem, cwd=source.parent)
    return folder / source.stem


@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_output(source, program, backend, run_on):
    assert run_on(backend, program).stdout == expected(source)


@pytest.mark.parametrize("backend", ["vulkan", harness.HARDWARE])
def test_output_without_what_apple_lacks(source, program, backend, run_on):
    if source.parent.name not in ("core", "memory"):
        pytest.skip("the stand-in covers these lowerings for the other cases")
    # Software Vulkan has no warps of 32, which the form for MoltenVK needs.
    hidden = "Float64,GlobalInt64Atomics,SharedInt64Atomics" if backend == "vulkan" else "like-apple"
    assert run_on(backend, program, env={"SMELT_VULKAN_DISABLE": hidden}).stdout == expected(source)


def test_spirv_is_valid(source, program):
    if "__global__" not in source.read_text():
        pytest.skip("the case has no kernel")
    harness.validate_spirv(program.parent)
