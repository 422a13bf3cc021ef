"""`./dev bench`: its table, its verdicts, and its workloads at a tiny size."""

import math
import re
import sys

import pytest

import harness
import suite
from common import BenchError, Checksum, Timing
from ratios import format_table

IN_CI = ["radix_sort", "ray_tracer", "copies"]


def bench(*options, **settings):
    return harness.run(
        sys.executable, "-B", harness.ROOT / "bench" / "suite.py", *options, **settings
    )


def rows_of(table):
    return {line[:26].strip(): line[26:].split() for line in table.splitlines()}


def test_the_mean_is_of_kernels_and_each_missed_target_is_marked():
    times = {
        "batched launch": {"Smelt": [1.05], "nvcc": [1]},
        "launch and wait": {"Smelt": [9], "nvcc": [1]},
        "copy to host, pinned": {"Smelt": [1.05], "nvcc": [1]},
        "stream": {"Smelt": [9, 2.5, 1], "nvcc": [2, 2, 7]},
        "scan": {"Smelt": [1.6], "nvcc": [1]},
        "dam_break": {"Smelt": [1], "nvcc": [0.25]},
    }
    rows = rows_of(format_table(times, with_targets=True))
    assert rows["stream"] == ["2.500", "2.000", "1.250", "1.25"]
    assert rows["Geometric mean of 3"] == ["2.000", "1.00", "MISSED"]
    missed = [name for name, cells in rows.items() if "MISSED" in cells]
    assert missed == ["scan", "dam_break", "Geometric mean of 3", "batched launch"]
    assert "MISSED" not in format_table(times, with_targets=False)


@pytest.mark.parametrize("values", [[10.6], [9.4], [math.nan], [], [10, 10]])
def test_a_result_beyond_the_references_tolerance_is_refused(values):
    reference = Timing(1, [Checksum(10, 0.5)])
    Timing(1, [Checksum(10.5)]).require_agreement(reference, "job")
    with pytest.raises(BenchError, match="job"):
        Timing(1, [Checksum(value, 9) for value in values]).require_agreement(reference, "job")


def fake_programs(folder, device, milliseconds, **checksums):
    folder.mkdir(exist_ok=True)
    for name, checksum in checksums.items():
        report = rf"{device}\n{name}\t{milliseconds}\t{checksum}\t0\n"
        (folder / name).write_text(f"#!/bin/sh\nprintf '{report}'\n")
        (folder / name).chmod(0o755)


def test_a_workload_that_disagrees_fails_the_run_and_the_others_go_on(tmp_path):
    fake_programs(tmp_path, "GPU", 3, scan=7, stream=5)
    fake_programs(tmp_path / "nvcc", "GPU", 4, scan=8, stream=5)
    result = bench("scan", "stream", "--programs", tmp_path, "--nvcc", "unused", check=False)
    assert result.returncode == 1
    assert "scan, Smelt against nvcc: 7.0 is not within 0 of 8.0" in result.stderr
    rows = rows_of(result.stdout)
    assert "scan" not in rows
    assert rows["stream"] == ["3.000", "4.000", "0.750", "1.25"]


def test_builds_on_different_devices_give_no_ratio(tmp_path):
    fake_programs(tmp_path, "CPU", 3, scan=7)
    fake_programs(tmp_path / "nvcc", "GPU", 4, scan=7)
    result = bench("scan", "--programs", tmp_path, "--nvcc", "unused", check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "runs on CPU, nvcc's on GPU" in result.stderr


@pytest.mark.parametrize(
    "workload",
    [
        pytest.param(name, marks=[] if name in IN_CI else pytest.mark.slow)
        for name in suite.WORKLOADS
    ],
)
def test_the_backends_agree(workload):
    if sys.platform != "darwin":
        harness.require_standin()
    if not harness.has_software_vulkan():
        harness.unavailable("software Vulkan is not installed")
    result = bench(workload, "--backends", *suite.BACKENDS, "--shrink", suite.SHRINK_FOR_IMITATIONS)
    assert "metal / cpu  vulkan / cpu" in result.stdout
    assert re.search(r"( +[\d.e-]+){5}$", result.stdout, re.MULTILINE)
