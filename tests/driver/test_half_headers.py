"""The headers of the 16- and 8-bit types, as plain compilers and older programs use them."""

import shutil

import pytest

import harness

INCLUDE = f"-I{harness.BUILD / 'include'}"
STRICT = ["-Wall", "-Wextra", "-Werror"]


@pytest.mark.parametrize("compiler", ["clang++", "g++"])
def test_a_plain_compiler_takes_them(project, compiler):
    path = project.clang if compiler == "clang++" else shutil.which(compiler)
    if path is None:
        harness.unavailable(f"{compiler} is not installed")
    project.write(
        "a.cpp",
        """
        #include <cuda_fp8.h>
        #include <cstdio>
        int main() {
          half2 pair = __floats2half2_rn(2049.0f, 1e-7f);
          pair += half2(2, 0);
          const nv_bfloat16 third = nv_bfloat16(1) / nv_bfloat16(3.0);
          std::printf("%d %x %g %g", int(pair.x), __half_as_ushort(pair.y), float(third),
                      float(__nv_fp8_e4m3(1000)));
        }
        """,
    )
    project.run(path, "-std=c++11", *STRICT, INCLUDE, "a.cpp", "-o", "a")
    assert project.run("./a").stdout == "2050 2 0.333984 448"


def test_c_gets_the_raw_types(project):
    project.write(
        "a.c",
        """
        #include <cuda_fp8.h>
        _Static_assert(_Alignof(__half2_raw) == 4 && sizeof(__nv_bfloat16_raw) == 2, "layout");
        """,
    )
    project.run(project.clang, "-xc", *STRICT, INCLUDE, "-fsyntax-only", "a.c")


def test_a_programs_own_functions_win(project):
    project.write_program(
        "a.cu",
        """
        #include <cuda_bf16.h>
        __device__ half __hmax(half, half) { return 20; }
        __device__ nv_bfloat16 atomicAdd(nv_bfloat16*, nv_bfloat16) { return 21; }
        __device__ half operator+(const half&, const half&) { return 1; }
        __global__ void fill(int* out) {
          const half x = 7;
          nv_bfloat16 y = 0;
          *out = int(__hmax(x, x)) + int(atomicAdd(&y, y)) + int(x + x);
        }
        """,
    )
    assert project.output_of("a.cu") == "42"


@pytest.mark.parametrize(
    ("macro", "absent"),
    [
        ("__CUDA_NO_HALF_CONVERSIONS__", "!std::is_convertible_v<float, __half>"),
        ("__CUDA_NO_BFLOAT16_CONVERSIONS__", "!std::is_convertible_v<__nv_bfloat16, int>"),
        ("__CUDA_NO_HALF_OPERATORS__", "!adds<__half> && adds<__half2>"),
        ("__CUDA_NO_HALF2_OPERATORS__", "adds<__half> && !adds<__half2>"),
    ],
)
def test_a_macro_takes_a_part_away(project, macro, absent):
    project.write(
        "a.cpp",
        f"""
        #include <cuda_fp8.h>
        template <class T> constexpr bool adds = requires(T x) {{ x += x; }};
        static_assert({absent});
        """,
    )
    project.run(project.clang, "-std=c++20", f"-D{macro}", INCLUDE, "-fsyntax-only", "a.cpp")
