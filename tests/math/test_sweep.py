"""The math library keeps CUDA's error bounds on every backend."""

import csv
import re
import shutil
from pathlib import Path

import pytest

import harness

HERE = Path(__file__).parent


def mpfr_flags():
    if not shutil.which("brew"):
        return ["-lmpfr"]
    prefix = harness.run("brew", "--prefix").stdout.strip()
    return [f"-I{prefix}/include", f"-L{prefix}/lib", "-lmpfr"]


def rows_of(output):
    lines = [line for line in output.splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))


def library_functions():
    header = (harness.ROOT / "include/smelt/device/math_library.h").read_text()
    return set(re.findall(r"\bX\((\w+)\)", header))


@pytest.fixture(scope="module")
def sweep(smeltcc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    sources = sorted([*HERE.glob("*.cu"), *HERE.glob("*.cpp")])
    flags = ["-std=c++17", "--extended-lambda", "--keep", "--keep-dir", folder, *mpfr_flags()]
    smeltcc(*sources, *flags, "-o", folder / "sweep")
    return folder / "sweep"


@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_every_function_is_within_its_bound(sweep, backend, run_on):
    result = run_on(backend, sweep, "--samples", 1000, check=False)
    rows = rows_of(result.stdout)
    assert [row for row in rows if row["verdict"] != "ok" or int(row["samples"]) < 200] == []
    assert (result.returncode, result.stderr) == (0, "")
    for precision in ("float", "double"):
        assert library_functions() <= {row["function"] for row in rows if row["type"] == precision}


def test_the_search_adds_the_worst_floats(sweep, run_on):
    plain, searched = (
        rows_of(run_on("cpu", sweep, "--samples", 0, *options, "exp").stdout)[0]
        for options in ([], ["--search", 4096])
    )
    assert int(searched["samples"]) > int(plain["samples"]) + 100
    assert searched["verdict"] == "ok"


def test_a_small_error_is_noticed(sweep, run_on):
    result = run_on("cpu", sweep, "--spoil", 1 + 2**-50, "exp", check=False)
    verdicts = {row["type"]: row["verdict"].split()[0] for row in rows_of(result.stdout)}
    assert (result.returncode, verdicts) == (1, {"float": "ok", "double": "FAILED"})


def test_spirv_is_valid(sweep):
    harness.validate_spirv(sweep.parent)
