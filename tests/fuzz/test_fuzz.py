"""A slice of the random kernels, and proof that a fault in a compiler or a kernel would show."""

import re
import sys

import pytest

import harness
import kernels
import runner
import shrink
import spans

FUZZ = [sys.executable, "-B", harness.ROOT / "tests" / "fuzz" / "fuzz.py"]
SLICE = 40


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return tmp_path_factory.mktemp("programs")


def fuzz(folder, *options, check=True):
    return harness.run(*FUZZ, "--failures", folder, "--no-shrink", *options, check=check)


def test_kernels_agree_with_the_oracle(backend, programs, tmp_path):
    harness.run_on(backend, "true")
    result = fuzz(tmp_path, "--count", SLICE, "--backends", backend, "--programs", programs)
    assert f"{SLICE} kernels, 0 failed" in result.stdout


def test_kernels_pass_the_sanitizers(tmp_path):
    result = fuzz(tmp_path, "--count", SLICE, "--backends", "oracle", "--sanitize")
    assert f"{SLICE} kernels, 0 failed" in result.stdout


def test_a_wrong_compiler_is_caught_and_run_again(tmp_path):
    wrong = tmp_path / "wrong"
    wrong.write_text(
        "#!/bin/sh\n# It gets the lesser of two numbers wrong.\n"
        'for word; do case $word in *.cu) sed -i.old "s/b < a ? b : a/~b/" "$word"; esac; done\n'
        f'exec "{runner.Runner.smeltcc}" "$@"\n'
    )
    wrong.chmod(0o755)
    log = tmp_path / "log"
    options = ["--seed", 0, "--count", 4, "--backends", "cpu", "--log", log]

    result = fuzz(tmp_path, *options, "--smeltcc", wrong, check=False)
    failed = re.findall(r"^seed (\d+): cpu: wrong result", result.stdout, re.MULTILINE)
    assert result.returncode == 1 and 0 < len(failed) < 4
    for seed in failed:
        assert f"{seed} cpu wrong result\n" in log.read_text()
        assert "least(" in (tmp_path / f"seed{seed}.cu").read_text().partition("namespace k0")[2]

    assert f"{len(failed)} kernels, 0 failed" in fuzz(tmp_path, *options).stdout


def test_the_oracle_refuses_what_is_not_well_defined(tmp_path):
    complaints = {
        "results[0] = t;": "order of threads",
        "results[t] = __shfl_sync(1u << t % 32, t, 5);": "order of threads",
        "if (t < 32) __syncthreads();\nelse __syncthreads();": "different barriers",
        "if (t > 0) __syncwarp(~0u);\n__syncthreads();": "never comes",
        "__syncwarp(1);": "lacks the lane",
        "results[t + 384] = 0;": "heap-buffer-overflow",
        "results[t] = i32(t) * 0x7fffffff;": "overflow",
    }
    template = """__global__ void kernel(const u8*, u8*, u8*, u8*, u8*, u32* results, Params) {{
        const u32 t = threadIdx.x;
        {}
    }}
    const Launch launch = {{kernel, 0, 1, 64, 1, 1}};"""
    bad = [kernels.Kernel(0, template.format(body)) for body in complaints]
    checked = runner.Runner(tmp_path, sanitizes=True).check(bad, ["oracle"], "bad")
    for failures, complaint in zip(checked, complaints.values(), strict=True):
        assert complaint in failures["oracle"].detail


def test_shrinking_keeps_only_what_the_failure_needs():
    text = next(k.text for k in map(kernels.generate, range(100)) if "__popc(" in k.text)
    smallest = shrink.shrink(text, lambda texts: ["__popc(" in text for text in texts])
    assert smallest.count("__popc(") == 1
    assert len(spans.outermost(smallest)) == 1 < len(spans.outermost(text))
