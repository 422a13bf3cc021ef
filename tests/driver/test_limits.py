"""Input past a limit of docs/trust.md is refused at its line, in bounded memory and time."""

import re
import sys

import pytest

import harness


def kernel(body, before=""):
    """The kernel is line 2, and its body line 3."""
    return f"{before}\n__global__ void k(int* p, int n) {{\n{body}\n}}\n"


def ptx(text):
    return kernel(f'asm("{text}" : "=r"(*p));')


def repeated(pattern, count):
    return "".join(pattern.format(i=i, next=i + 1) for i in range(count))


DOUBLING_CALLS = "__device__ void f0(int* p) { ++p[*p]; }" + repeated(
    "__device__ void f{next}(int* p) {{ f{i}(p); f{i}(p); }}", 70
)
DOUBLING_MACROS = "#define M0 ;;;;;;;;\n" + repeated("#define M{next} M{i} M{i}\n", 40)
NESTED_BRANCHES = repeated("if (p[{i}]) {{", 1050) + repeated("p[n + {i}] = 1; }}", 1050)

TOO_MUCH = {
    "statements": (kernel("if (n) {} else " * 50_000 + ";"), 3, "4096 nested statements"),
    "operators": (kernel("*p = " + "~" * 100_000 + "n;"), 3, "32768 operators"),
    "brackets": (kernel("*p = " + "(" * 9999 + "n" + ")" * 9999 + ";"), 3, "maximum of 2048"),
    "templates": (
        kernel("A<9999> a;", "template <int N> struct A : A<N - 1> {};"),
        1,
        "depth of 1024",
    ),
    "macros": (kernel("M40", DOUBLING_MACROS), 44, "4194304 tokens"),
    "inlining": (kernel("f70(p);", DOUBLING_CALLS), 2, "4194304 operations"),
    "branches": (kernel(NESTED_BRANCHES), 2, "more than 1000 deep"),
    "vector": (
        kernel("*(V*)p *= 3;", "typedef int V __attribute__((vector_size(1 << 20)));"),
        3,
        "4096 elements",
    ),
    "local": (kernel("int a[1 << 28] = {}; a[n] = 1; *p = a[*p];"), 2, "limit is 524288"),
    "shared": (kernel("__shared__ int a[1 << 28]; a[n] = 1; *p = a[*p];"), 2, "limit is 49152"),
    "parameters": (
        "struct S { char a[32765]; };\n__global__ void k(S s) {}",
        2,
        "more than 32764 bytes",
    ),
    "variable": (kernel("*p = a[n];", "__device__ char a[1L << 60];"), 3, "'a' takes .* 1 TiB"),
    "initial values": (kernel("*p = a[n];", "__constant__ int a[1L << 33] = {1};"), 3, "1 GiB"),
    "PTX nesting": (ptx("mov.b32 %0, " + "(" * 100_000), 3, "more than 256 deep"),
    "PTX registers": (ptx(".reg .b32 r<4096>;" * 3000), 3, "at most 65536 registers"),
    "PTX name": (ptx(f".reg .b32 {'r' * 2000}<9>;"), 3, "longer than 1024"),
}


def run_bounded(project, tool, *args):
    """Without a limit, most of these would take all memory. macOS cannot bound that."""
    bounds = "ulimit -t 120" + ("" if sys.platform == "darwin" else " -v 8000000")
    command = ["bash", "-c", f'{bounds} && exec "$@"', "bash", harness.BUILD / "bin" / tool]
    return project.run(*command, *args, check=False)


def check_refusal(project, name, *command):
    source, line, message = TOO_MUCH[name]
    project.write("a.cu", "").write_text(source)
    result = run_bounded(project, *command, "a.cu")
    assert result.returncode == 1
    assert re.search(rf"a\.cu:{line}:.*{message}", result.stdout + result.stderr)


@pytest.mark.parametrize("name", TOO_MUCH)
def test_smeltcc_refuses(project, name):
    check_refusal(project, name, "smeltcc", "-ptx")


@pytest.mark.parametrize(
    "name",
    [
        name if name == "operators" else pytest.param(name, marks=pytest.mark.slow)
        for name in TOO_MUCH
    ],
)
def test_smelt_check_refuses(project, name):
    check_refusal(project, name, "smelt", "check")


def test_what_is_just_within_the_limits_is_right(project):
    """So is a loop that asks to be unrolled a million times."""
    project.write_program(
        "a.cu",
        f"""
        __global__ void fill(int* out) {{
          int one = blockDim.x, sum = {"~" * 32_000}one;
          {"if (one == 0) {} else " * 4000} sum *= {"(" * 2000}one{")" * 2000};
          #pragma unroll 1000000
          for (int i = 0; i < 41 * one; ++i) atomicExch(out, ++sum);
        }}
        """,
    )
    assert run_bounded(project, "smeltcc", "a.cu").returncode == 0
    assert project.run("./a.out").stdout == "42"
