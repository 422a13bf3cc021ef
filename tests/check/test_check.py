"""--check: each kind of fault is found and placed, and sound programs are left alone."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

import example
import harness

HERE = Path(__file__).parent
CASES = HERE.parent / "cases"
CASES_IN_CI = ["core/barrier", "core/generic", "language/lockstep", "wide/gridsync"]


class Fault(NamedTuple):
    """`marks` names the lines that the report gives, in order."""

    title: str
    kernel: str
    thread: str
    marks: str
    detail: str
    block: str = "0,0,0"


READ = "out-of-bounds read of 4 bytes"
WRITE = "out-of-bounds write of 4 bytes"
BYTE = "out-of-bounds read of 1 byte"
FREED = "use after free: write of 4 bytes"
RACE = "race on shared memory"
BARRIER = "divergent barrier"
LATE = "warp operation misses a lane"


def at(offset, where, size):
    return f"offset {offset} in {where}.*, which ha[sd] {size} bytes"


def fill(thread, detail, title=WRITE, block="0,0,0"):
    return [Fault(title, "fill", f"{thread},0,0", "fill", detail, block)]


DEVICE = "the device memory"
FAULTS = {
    "device": fill(28, at(512, DEVICE, 512), block="2,0,0"),
    "managed": fill(0, at(-4, "the managed memory", 40)),
    "pinned": fill(100, at(400, "the pinned memory", 400)),
    "registered": fill(10, at(40, "the registered memory", 40)),
    "pool": fill(100, at(400, DEVICE, 400)),
    "symbol": fill(10, at(40, "variable 'table'", 40)),
    "null": fill(0, "null pointer", "invalid write of 4 bytes"),
    "host": fill(0, "the host's memory", "invalid write of 4 bytes"),
    "freed": fill(0, at(0, DEVICE, 400), FREED),
    "freedHost": fill(0, at(0, "the pinned memory", 400), FREED),
    "freedAsync": fill(0, at(0, DEVICE, 400), FREED),
    "freedInGraph": fill(0, at(0, DEVICE, 400), FREED),
    "byte": [Fault(BYTE, "unusedRead", "0,0,0", "unusedRead", at(7, DEVICE, 7))],
    "far": [Fault(BYTE, "unusedRead", "0,0,0", "unusedRead", at(2000000000, DEVICE, 7))],
    "pitched": [Fault(BYTE, "unusedRead", "0,0,0", "unusedRead", at(1024, DEVICE, 1024))],
    "header": [Fault(WRITE, "throughHeader", "3,2,0", "put throughHeader", at(44, DEVICE, 44))],
    "atomic": [
        Fault("out-of-bounds atomic update of 4 bytes", "count", "8,0,0", "count", "offset 32 ")
    ],
    "copy": [Fault("out-of-bounds write", "copy", "0,0,0", "copy", "1000000 bytes.*999999")],
    "library": [Fault(WRITE, "angles", "1,0,0", "angles", at(8, DEVICE, 8))],
    "assembly": [Fault(WRITE, "assembly", "2,0,0", "assembly", at(8, DEVICE, 8))],
    "variables": [
        Fault(WRITE, "variables", "10,0,0", "table", at(40, "variable 'table'", 40)),
        Fault(READ, "variables", "4,0,0", "weights", at(16, "variable 'weights'", 16)),
        Fault(WRITE, "variables", "10,0,0", "tallies", at(256, "the managed memory", 256)),
    ],
    "shared": [
        Fault(WRITE, "sharedArrays", "5,0,0", "first", at(800, "shared variable 'first'", 128)),
        Fault(READ, "sharedArrays", "31,0,0", "either", at(128, "shared variable 'first'", 128)),
    ],
    "dynamic": [
        Fault(
            "out-of-bounds write of 1 byte",
            "dynamicShared",
            "21,0,0",
            "dynamicShared",
            at(21, "dynamic shared memory", 21),
        )
    ],
    "locals": [
        Fault(WRITE, "locals", "4,0,0", "few", at(16, "local variable 'few'", 16)),
        Fault(READ, "locals", "0,0,0", "last more", at(16, "local variable 'more'", 16)),
        Fault(READ, "locals", "0,0,0", "row", at(12, "local variable 'row'", 12)),
        Fault(READ, "locals", "4,0,0", "eitherLocal", at(16, "local variable 'few'", 16)),
    ],
    "vectors": [
        Fault("misaligned read of 16 bytes", "vectors", "1,0,0", "vectors", "offset 8 .* of 16")
    ],
    "sharedDoubles": [
        Fault("misaligned write of 8 bytes", "sharedDoubles", "0,0,0", "sharedDoubles", "'room'")
    ],
    "sharedVectors": [
        Fault("misaligned read of 8 bytes", "sharedVectors", "1,0,0", "sharedVectors", "offset 4 ")
    ],
    "heap": [
        Fault(WRITE, "heap", "0,0,0", "heapEnd", at(12, "the block from device malloc", 12)),
        Fault("use after free: read of 4 bytes", "heap", "0,0,0", "heapFreed", "has been freed"),
        Fault("invalid free", "heap", "0,0,0", "heapTwice", "has been freed"),
    ],
    "endless": [Fault(READ, "search", "0,0,0", "search", at(16, DEVICE, 16))],
    "readWrite": [
        Fault(RACE, "reverse", "32,0,0", "reverseWrite reverseRead", r"thread \(31,0,0\) reads")
    ],
    "writeAfterRead": [
        Fault(RACE, "overwrite", "40,0,0", "overwriteWrite overwriteRead", r"\(31,0,0\) reads")
    ],
    "writeWrite": [Fault(RACE, "elect", "43,0,0", "elect elect", r"thread \(3,0,0\) writes")],
    "halfWarps": [Fault(RACE, "halfWarps", "0,0,0", "halfRead halfWrite", r"\(16,0,0\) writes")],
    "countEarly": [
        Fault(RACE, "countEarly", "1,0,0", "countEarly countReset", r"\(0,0,0\) writes")
    ],
    "volatile": [
        Fault(RACE, "volatileAcrossWarps", "32,0,0", "volatileWrite volatileRead", "'tile'")
    ],
    "agreeThenDiffer": [
        Fault(RACE, "agreeThenDiffer", "40,0,0", "differ agree", r"\(0,0,0\) writes")
    ],
    "laterRound": [
        Fault(LATE, "laterRound", "35,0,0", "laterRound afterRounds", r"without thread \(32,0,0\)")
    ],
    "rowsOfOneWarp": [
        Fault(LATE, "rowsOfOneWarp", "0,1,0", "secondRow firstRow", r"\(0,0,0\).* 0xffffffff ")
    ],
    "warpSkips": [Fault(BARRIER, "skipBarrier", "0,0,0", "skipBarrier", r"\(32,0,0\) goes on")],
    "lanesSkip": [Fault(BARRIER, "skipBarrier", "0,0,0", "skipBarrier", r"\(3,0,0\) goes on")],
    "twoBarriers": [Fault(BARRIER, "twoBarriers", "0,0,0", "oneArm otherArm", r"\(32,0,0\) waits")],
    "unevenLoop": [
        Fault(BARRIER, "unevenLoop", "0,0,0", "unevenLoop afterLoop", r"\(32,0,0\) waits")
    ],
}
# What shows that the faulty access did no harm.
OUTPUTS = {"device": "the neighbour holds 0\n", "host": "the host holds x\n"}


def line_of(mark):
    for source in (HERE / "faults.cu", HERE / "helpers.cuh"):
        for number, line in enumerate(source.read_text().splitlines(), 1):
            if line.endswith(f"// @{mark}"):
                return f"{source.name}:{number}"
    raise KeyError(mark)


def reports_in(text):
    return re.findall(r"^\S+: error: .*\n(?:  .*\n)*", text, re.MULTILINE)


def run_checked(program, *arguments):
    """A checked program finds the CPU by itself."""
    return harness.run("env", "-u", "SMELT_BACKEND", program, *arguments, check=False)


def smelt_run(*words, cache):
    command = [harness.BUILD / "bin" / "smelt", "run", "--check", *words]
    environment = {"SMELT_CACHE_DIR": cache, "SMELT_BACKEND": ""}
    return harness.run(*command, cwd=HERE, env=environment, check=False)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.mark.parametrize("name", FAULTS)
def test_fault_is_reported_once(name, cache):
    result = smelt_run("faults.cu", "--", name, cache=cache)
    reports = {tuple(re.findall(r"\w+\.\w+:\d+", r)): r for r in reports_in(result.stderr)}
    assert result.stderr.count(": error: ") == len(FAULTS[name]), result.stderr
    for fault in FAULTS[name]:
        report = reports.get(tuple(line_of(mark) for mark in fault.marks.split()))
        assert report, result.stderr
        assert f": error: {fault.title}\n" in report
        assert re.search(rf"in kernel (void )?{fault.kernel}[(<]", report)
        assert f"block ({fault.block}), thread ({fault.thread})\n" in report
        assert re.search(fault.detail, report), report
    assert f"smelt: --check found {len(reports)} fault" in result.stderr
    assert result.returncode == 1
    assert result.stdout == ("" if name == "endless" else OUTPUTS.get(name, "") + "cudaSuccess\n")


def test_near_misses_are_not_reported(cache):
    result = smelt_run("sound.cu", cache=cache)
    assert (result.stderr, result.returncode) == ("", 0)
    assert result.stdout == (HERE / "sound.expected").read_text()


def test_checked_and_plain_objects_link(smeltcc, tmp_path):
    """The checked files meet in a device link. The plain one's kernel is not reported."""
    sources = {
        "store.cu": "__device__ void store(int* to) {\n  to[1] = 1;\n}",
        "kernel.cu": "__device__ void store(int*);\n__global__ void checked(int* a) { store(a); }",
        "main.cu": """
            __global__ void checked(int*);
            __global__ void plain(int* a) { a[0] = a[1] * 0 + 7; }
            int main() {
              int* a;
              cudaMallocManaged(&a, 4);
              checked<<<1, 1>>>(a);
              plain<<<1, 1>>>(a);
              cudaDeviceSynchronize();
              printf("%d", *a);
            }""",
    }
    for name, text in sources.items():
        (tmp_path / name).write_text(text)
        smeltcc("-c", name, *([] if name == "main.cu" else ["--check", "-rdc=true"]), cwd=tmp_path)
    smeltcc("-rdc=true", "store.o", "kernel.o", "main.o", "-o", "mixed", cwd=tmp_path)
    result = harness.run(tmp_path / "mixed", env={"SMELT_BACKEND": "vulkan"}, check=False)
    (report,) = reports_in(result.stderr)
    assert re.match(r"store.cu:2:\d+: .*\n    called from kernel.cu:2:", report)
    assert "a checked program runs on the CPU" in result.stderr
    assert (result.stdout, result.returncode) == ("7", 1)


def test_kernels_loaded_late_need_the_setting(smeltcc, tmp_path):
    smeltcc(HERE / "loaded_late.cu", "-lnvrtc", "-lcuda", "-o", tmp_path / "late")
    refused = harness.run_on("cpu", tmp_path / "late", env={"SMELT_CACHE_DIR": tmp_path})
    assert "SMELT_CHECK=1" in refused.stderr
    assert refused.stdout == "refused\n"
    settings = {"SMELT_CACHE_DIR": tmp_path, "SMELT_CHECK": 1}
    result = harness.run_on("cpu", tmp_path / "late", env=settings, check=False)
    assert re.match(r"\S*late.cu:2:\d+: error: invalid write", result.stderr), result.stderr
    assert (result.stdout, result.returncode) == ("launched\n", 1)


# These break CUDA's rule for barriers on purpose, since real programs do.
DIVERGING_KERNELS = {"language/lockstep": "barrierInEachArm", "language/late_lanes": "skipBarrier"}


def cases():
    for expected in sorted(CASES.glob("*/*.expected")):
        name = f"{expected.parent.name}/{expected.stem}"
        yield pytest.param(name, marks=[] if name in CASES_IN_CI else pytest.mark.slow)


@pytest.mark.parametrize("name", list(cases()))
def test_case_is_clean(name, smeltcc, tmp_path):
    source = CASES / f"{name}.cu"
    flags = ["--check", "-std=c++17", *harness.extra_flags(source)]
    smeltcc(source, *flags, "-o", tmp_path / "case", cwd=source.parent)
    result = run_checked(tmp_path / "case")
    excused = [(BARRIER, DIVERGING_KERNELS[name])] if name in DIVERGING_KERNELS else []
    found = re.findall(r": error: (.*)\n(?:    .*\n)*  in kernel ([^(]*)", result.stderr)
    assert found == excused, result.stderr
    assert result.stdout == source.with_suffix(".expected").read_bytes().decode()


@pytest.mark.slow
def test_dam_break_is_clean(tmp_path):
    program = example.build(harness.BUILD / "bin" / "smeltcc", ["--check"], tmp_path / "build")
    options = ["--spacing", "0.04", "--end-time", "0.05", "--output", tmp_path]
    result = run_checked(program, *options)
    assert (reports_in(result.stderr), result.returncode) == ([], 0)
