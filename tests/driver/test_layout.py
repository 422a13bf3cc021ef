"""Host and device agree on the layout of what passes between them, or the compiler says so."""

import platform
import re
import sys

import pytest

import harness

# SIDE(h, d) is h for the host and d for the device.
PRELUDE = """
#ifdef __CUDA_ARCH__
#define SIDE(h, d) d
#else
#define SIDE(h, d) h
#endif
"""
BY_VALUE = "__global__ void k(S s) {}"

DISAGREEMENTS = {
    "member": (f"struct S {{ SIDE(, int b;) int c; }}; {BY_VALUE}", "'c' lies at byte 0 on the"),
    "order": (f"struct S {{ SIDE(int a; int b;, int b; int a;) }}; {BY_VALUE}", "'a' lies at"),
    "kind": (f"struct S {{ SIDE(int, float) a; }}; {BY_VALUE}", "'int' on the host is 'float'"),
    "array": (f"struct S {{ int a[SIDE(2, 3)]; }}; {BY_VALUE}", "8 bytes on the host and 12"),
    "bits": (f"struct S {{ int a : SIDE(3, 4); }}; {BY_VALUE}", "3 bits on the host and 4"),
    "alignment": (f"struct alignas(SIDE(4, 8)) S {{ int a[2]; }}; {BY_VALUE}", "aligned to 4"),
    "enum": (f"enum S : SIDE(char, int) {{}}; {BY_VALUE}", "'S' takes 1 bytes? on the host"),
    "base": (f"struct B {{ SIDE(int, long) a; }}; struct S : B {{}}; {BY_VALUE}", "'int' takes 4"),
    "pointee": ("struct S { S* next; SIDE(int, long) a; }; __global__ void k(S*) {}", "takes 4"),
    "variable": ("__constant__ int table[SIDE(2, 3)];", "layout of 'table'"),
    "parameter": ("__global__ void k(SIDE(float, double) x) {}", "must not depend on __CUDA_ARCH"),
    "count": ('extern "C" __global__ void k(SIDE(int, )) {}', "number of this kernel's param"),
    "capture": (
        "template <class F> __global__ void k(F f) { f(); } "
        "void launch(int a, int b) { k<<<1, 1>>>([=] __device__ { return SIDE(a, b); }); }",
        "'a' is a member on the host only",
    ),
}


@pytest.mark.parametrize(("source", "message"), DISAGREEMENTS.values(), ids=DISAGREEMENTS)
def test_disagreement_is_an_error(project, source, message):
    project.write("a.cu", f"{PRELUDE}{source}\n")
    (error,) = project.errors_of("-c", "a.cu")
    assert re.match(rf"a\.cu:6:\d+: error: host and device disagree .*{message}", error)


def test_harmless_differences(project):
    project.write_program(
        "a.cu",
        PRELUDE
        + """
struct Opaque;
union Word { int whole; SIDE(, short halves[2];) };
struct S { SIDE(int, unsigned) SIDE(a, b); Word word; Opaque* handle; SIDE(, void f();) };
__device__ S s = {40, {2}};
__global__ void fill(int* out) { *out = s.SIDE(a, b) + s.word.whole; }
""",
    )
    assert project.output_of("a.cu") == "42"


def test_kernel_that_the_device_lacks(project):
    project.write("a.cu", f"{PRELUDE}SIDE(__global__ void k() {{}}, )\n")
    assert "a launch of it will fail" in project.smeltcc("-c", "a.cu").stderr


# Apple's ABI leaves the tail padding of such a base unused; the device's default puts `stride` in.
TAIL_PADDING = """
    class View { float* p; int n; };
    struct Grid : View { int stride; };
    static_assert(sizeof(Grid) == SIZE);
    __global__ void k(Grid grid, int* out) { *out = grid.stride; }
"""


def test_device_takes_apples_rule_for_tail_padding(project, apple):
    project.write("a.cu", TAIL_PADDING)
    project.smeltcc("-c", "a.cu", "-DSIZE=24", *apple)
    mach_o_for_arm64 = bytes.fromhex("cffaedfe0c000001")
    assert (project.folder / "a.o").read_bytes().startswith(mach_o_for_arm64)


@pytest.mark.skipif(sys.platform == "darwin", reason="the host has Apple's ABI")
def test_device_takes_the_usual_rule_elsewhere(project):
    project.write("a.cu", TAIL_PADDING)
    assert project.smeltcc("-c", "a.cu", "-DSIZE=16").stderr == ""


def test_disagreement_is_an_error_for_apple(project, apple):
    project.write("a.cu", PRELUDE + DISAGREEMENTS["member"][0])
    (error,) = project.errors_of("-c", "a.cu", *apple)
    assert "host and device disagree" in error


def test_the_arguments_case_compiles_for_apple(project, apple):
    project.smeltcc("-c", harness.ROOT / "tests/cases/core/params.cu", *apple)
    assert "params.o" in project.files()


def test_long_double(project, apple):
    project.write("a.cu", f"struct S {{ long double x; }}; {BY_VALUE}")
    if platform.machine() != "arm64":
        (error,) = project.errors_of("-c", "a.cu")
        assert "'long double' takes 16 bytes on the host and 8 on the device" in error
    assert project.smeltcc("-c", "a.cu", *apple).stderr == ""
