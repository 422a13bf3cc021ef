"""Doubles on devices that have none: exact by default, and within their bounds in other modes."""

from pathlib import Path

import pytest

import harness

HERE = Path(__file__).parent
FLAGS = ["-O2", "-std=c++20", "--extended-lambda", "--expt-relaxed-constexpr"]
WITHOUT_DOUBLES = {"SMELT_VULKAN_DISABLE": "Float64"}
TEN_MILLION = 10_000_000

# The least and the most bits of precision. The most shows that the mode took effect.
PRECISION = {"exact": (50, 53), "fast": (44, 50), "float": (21, 26)}
# Functions that a mode leaves to the exact library.
STAY_EXACT = {"exact": set(), "fast": {"pow", "j0"}, "float": {"j0"}}


def rows_of(result):
    return [line.split("\t") for line in result.stdout.splitlines()]


def assert_all_match(result, operations, count):
    rows = rows_of(result)
    assert len(rows) == operations
    assert [row for row in rows if int(row[1]) < count or row[2] != "0"] == []


@pytest.fixture(scope="module")
def compare(smeltcc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    sources = [HERE / name for name in ("compare.cu", "operands.cpp", "routines.cpp")]
    keep = ["--keep", "--keep-dir", folder]
    smeltcc(*sources, *FLAGS, *keep, f"-I{harness.ROOT / 'src'}", "-o", folder / "compare")
    return folder / "compare"


@pytest.fixture(scope="module", params=list(PRECISION))
def mode(request, smeltcc, tmp_path_factory):
    program = tmp_path_factory.mktemp("modes") / "modes"
    smeltcc(HERE / "modes.cu", *FLAGS, f"--fp64={request.param}", "-o", program)
    return request.param, program


def test_the_routines_equal_the_fpu(compare):
    assert_all_match(harness.run(compare, "routines", TEN_MILLION), 23, TEN_MILLION)


def test_comparisons_equal_the_fpu(compare, run_on):
    """The compiler writes these itself, so only a kernel can show them."""
    result = run_on("vulkan", compare, "kernels", TEN_MILLION, "compare", env=WITHOUT_DOUBLES)
    assert_all_match(result, 1, TEN_MILLION)


@pytest.mark.parametrize("backend", ["vulkan", "metal", harness.HARDWARE])
def test_kernels_equal_the_fpu(compare, backend, run_on):
    result = run_on(backend, compare, "kernels", 50_000, env=WITHOUT_DOUBLES)
    assert_all_match(result, 29, 50_000)


def test_spirv_is_valid(compare):
    harness.validate_spirv(compare.parent)


def check_mode(rows, name):
    precision = {row[1]: float(row[2]) for row in rows if row[0] == "precision"}
    assert len(precision) == 15
    for operation, bits in precision.items():
        least, most = PRECISION["exact" if operation in STAY_EXACT[name] else name]
        assert least <= bits <= most, operation
    assert [row[2] for row in rows if row[0] == "promise"] == ["1"] * 11, rows
    assert ["printed", "third", "0.333333"] in rows


@pytest.mark.parametrize("backend", ["metal", harness.HARDWARE])
def test_a_mode_keeps_its_precision_and_promises(mode, backend, run_on):
    """Not on lavapipe, which inlines every routine and takes minutes to build these kernels."""
    name, program = mode
    check_mode(rows_of(run_on(backend, program, env=WITHOUT_DOUBLES)), name)


def test_a_mode_leaves_real_doubles_alone(mode, run_on):
    check_mode(rows_of(run_on("cpu", mode[1])), "exact")


def test_warnings_name_the_marked_lines(smeltcc, tmp_path):
    source = HERE / "literals.cu"
    lines = source.read_text().splitlines()
    marked = [number for number, line in enumerate(lines, 1) if line.endswith("// warns")]
    messages = smeltcc("-c", source, "-o", tmp_path / "literals.o").stderr.splitlines()
    assert sorted(int(message.split(":")[1]) for message in messages) == marked
    assert all("slow on Apple GPUs" in message for message in messages)
