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
    assert run_on(backend, program).stdout == source.with_suffix(".expected").read_bytes().decode()


def test_spirv_is_valid(source, program):
    if "__global__" not in source.read_text():
        pytest.skip("the case has no kernel")
    harness.validate_spirv(program.parent)
