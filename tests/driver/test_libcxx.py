"""The cases compile against libc++, which is what a Mac has."""

import pytest

import harness

CASES = harness.ROOT / "tests" / "cases"


def sources():
    """The core cases, and one for each large family of headers."""
    others = ["cccl/look_back", "groups/partitions", "half/host", "intrinsics/overloads"]
    others += ["language/classes", "wide/texture", "wide/wmma"]
    return sorted(CASES.glob("core/*.cu")) + [CASES / f"{name}.cu" for name in others]


def name_of(source):
    return f"{source.parent.name}/{source.stem}"


@pytest.mark.parametrize("source", sources(), ids=name_of)
def test_case(project, source):
    flags = ["-stdlib=libc++", *harness.extra_flags(source)]
    project.smeltcc(source, *flags, "-o", "program")
    assert project.run("./program").stdout == source.with_suffix(".expected").read_text()


@pytest.mark.parametrize(("library", "mark"), [("libc++", "_LIBCPP_VERSION"), (None, "__SMELT__")])
def test_standard_headers_in_device_code(project, library, mark):
    project.write_program(
        "a.cu",
        f"""
        #include <algorithm>
        #include <array>
        #include <complex>
        #include <iostream>
        #include <limits>
        #include <random>
        #include <tuple>
        static_assert({mark});
        using namespace std;
        __global__ void fill(int* out) {{
          const auto [a, b] = make_tuple(3.0f, 4.0f + threadIdx.x);
          const array<float, 2> sides = {{sqrt(a * a + b * b), std::max(a, b)}};
          const complex<float> square = complex<float>(a, b) * complex<float>(a, b);
          *out = sides[0] + sides[1] + square.imag() + 9 * isinf(numeric_limits<float>::infinity());
        }}
        """,
    )
    assert project.output_of("a.cu", *([f"-stdlib={library}"] if library else [])) == "42"
