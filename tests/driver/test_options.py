"""nvcc's command line."""

import re
import shlex

import pytest

import harness

BUILD_FILE_FLAGS = {
    "makefile": "-std=c++17 -Xcompiler -Wall -arch=sm_60 -O3 -g -m64 -w -maxrregcount=32",
    "cmake": "-forward-unknown-to-host-compiler -Wno-deprecated-gpu-targets -lineinfo -G "
    "--generate-code=arch=compute_75,code=[compute_75,sm_75] -Xcompiler=-fPIC --extended-lambda "
    "-rdc=true -x cu -lcudadevrt -lcudart_static -lrt -lpthread -ldl",
    "old": "-arch sm_13 -gencode arch=compute_20,code=sm_20 --compiler-options '-O2 -Wall' "
    "-ccbin g++ -Xptxas -v --ptxas-options=-v -I/usr/local/cuda/include -L/usr/local/cuda/lib64 "
    "-lcuda -lcudart -lm",
    "application": "--threads 0 -t=0 --use_fast_math --expt-relaxed-constexpr --std c++20 "
    "--expt-extended-lambda --default-stream per-thread -arch=native -cudart shared",
}


@pytest.mark.parametrize("flags", BUILD_FILE_FLAGS.values(), ids=BUILD_FILE_FLAGS)
def test_flags_of_build_files(project, flags):
    project.write_program("a.cu")
    assert project.output_of("a.cu", *shlex.split(flags)) == "42"


@pytest.mark.parametrize("standard", ["c++03", "c++11", "c++14"])
def test_older_standards(project, standard):
    project.write_program("a.cu")
    assert project.output_of("a.cu", f"-std={standard}") == "42"


def expand(project, text, *flags, name="a.cpp", env=None):
    project.write(name, f"result: {text}\n")
    output = project.smeltcc("-E", name, *flags, env=env).stdout
    return re.findall(r"^result: (.*)$", output, re.MULTILINE)[0]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-DA=1 -D B=2", "1 2"),
        ("-D=A=1 --define-macro B", "1 1"),
        ("--define-macro=A=1,B=2", "1 2"),
        ("'-DA=f(1,2)' '-DB=\"x,y\"'", 'f(1,2) "x,y"'),
        (r"'-DA=1\,2'", "1,2 B"),
        ("-DA=1 -DB=2 -UA", "A 2"),
        ("-Xcompiler -DA=1,-DB=2", "1 2"),
        ("-Xcompiler '-DA=1 -DB=2'", "1 2"),
    ],
)
def test_spellings_of_values(project, flags, expected):
    assert expand(project, "A B", *shlex.split(flags)) == expected


def test_flags_from_files_and_the_environment(project):
    project.write("outer", "-DA=1 -optf inner")
    project.write("inner", "'-DB=2 3'")
    env = {"NVCC_PREPEND_FLAGS": "-DC=4 -DD=5", "NVCC_APPEND_FLAGS": "-DE=6"}
    assert expand(project, "A B C D E", "-optf", "outer", "-UD", "-UE", env=env) == "1 2 3 4 D 6"


@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("a.cu", [], "1 1 700 __SMELT_FAST_MATH__ 201703L"),
        ("a.cu", ["-use_fast_math", "-arch=sm_90", "-std=c++20"], "1 1 700 1 202002L"),
        ("a.cpp", ["-x", "cu"], "1 1 700 __SMELT_FAST_MATH__ 201703L"),
        ("a.cpp", ["-use_fast_math"], "1 __CUDACC__ __CUDA_ARCH__ __SMELT_FAST_MATH__ 201703L"),
        ("a.c", ["-std=c++14"], "1 __CUDACC__ __CUDA_ARCH__ __SMELT_FAST_MATH__ __cplusplus"),
    ],
)
def test_predefined_macros(project, name, flags, expected):
    macros = "__SMELT__ __CUDACC__ __CUDA_ARCH__ __SMELT_FAST_MATH__ __cplusplus"
    assert expand(project, macros, *flags, name=name) == expected


def test_headers_of_an_nvidia_toolkit_are_passed_over(project):
    project.write("toolkit/crt/host_config.h", "")
    project.write("toolkit/cuda.h", "#error the wrong header\n")
    project.write("first.h", "#include <cuda.h>\n")
    assert expand(project, "CUDA_VERSION", "-Itoolkit", "-include", "first.h") == "12020"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "no input files"),
        ("missing.cu", "no such file: 'missing.cu'"),
        ("a.cu --frobnicate", "unknown option '--frobnicate'"),
        ("a.cu -o", "'-o' needs a value"),
        ("a.cu -c=1", "takes no value"),
        ("a.cu -o a.cu", "would overwrite the input"),
        ("b.cpp -o nowhere/b", "cannot write 'nowhere/b'"),
        ("a.cu b.cpp -c -o a.o", "-o names one file"),
        ("a.cu -arch=pentium", "invalid value 'pentium'"),
        ("a.cu -std=c99", "a version of C++"),
        ("a.cu -fmad=maybe", "one of true, false"),
        ("a.cu --fp64=half", "one of exact, fast, float"),
        ("a.cu --emit=ptx", "one of msl, spirv, llvm"),
        ("b.cpp --emit=msl", "--emit needs a CUDA source"),
        ("a.cu -m32", "no 32-bit mode"),
        ("a.cu -ltoir", "-ltoir is not supported"),
        ("a.cu --cpu=abacus", "'abacus' is not a processor"),
        ("a.cu --cpu=i386", "'i386' is not a processor"),
        ("a.cu --target=abacus", "abacus"),
        ("a.cu --target=x86_64-windows-msvc", "little-endian Unix host"),
        ("a.cu -Xcompiler -fnonsense", "-fnonsense"),
        ("a.cu -optf loop", "includes itself"),
        ("loop", "cannot tell what 'loop' holds"),
    ],
)
def test_mistakes(project, words, message):
    project.write_program("a.cu")
    project.write("b.cpp", "int main() {}")
    project.write("loop", "-optf loop")
    (error,) = project.errors_of(*words.split())
    assert message in error


def test_the_name_nvcc(project):
    project.write_program("a.cu")
    nvcc = harness.BUILD / "bin" / "nvcc"
    assert re.search(r"release 12\.2, V12\.2", project.run(nvcc, "--version").stdout)
    assert project.run(nvcc, "a.cu", "-run").stdout == "42"
    assert project.files() == {"a.cu", "a.out"}


def test_lists_of_headers_come_once_for_each_source(project):
    """CMake parses them, so two passes or two sources must not print at the same time."""
    project.write("own.h", "")
    # Clang refuses the shared object, so this file is parsed a second time.
    project.write("a.cu", '#include "own.h"\nstruct Cell { int n = 0; }; __shared__ Cell cell;')
    project.write("b.cu", '#include "own.h"')
    report = project.smeltcc("-c", "a.cu", "b.cu", "-Xcompiler", "-v,-H").stderr
    lists = re.findall(r"search starts here:\n((?: /\S.*\n)+)End of search list", report)
    assert len(lists) == 2 and lists[0] == lists[1]
    assert report.count("End of search list") == report.count("own.h") == 2


def test_help_lists_options(project):
    text = project.smeltcc("--help").stdout
    assert all(name in text for name in ["-Xcompiler", "--cpu", "-use_fast_math", "--keep"])


# The product is 1 + 2^-11 + 2^-24, whose last term only a fused operation keeps.
RESIDUE = """
    __device__ float x = 1.000244140625f, y = -1.00048828125f;
    __global__ void fill(int* out) { *out = (x * x + y) * 16777216.0f; }
"""


def test_fmad_false_rounds_twice_whatever_the_host_does(project):
    project.write_program("a.cu", RESIDUE)
    host = ["-O3", "-Xcompiler", "-ffp-contract=fast"]
    assert project.output_of("a.cu", "-fmad=false", "--cpu=native", *host) == "0"


@pytest.mark.parametrize("flag", ["-prec-div=false", "-prec-sqrt=false", "-fmad=false"])
def test_precision_flags_reach_the_gpu_code(project, flag):
    project.write("a.cu", "__global__ void k(float* p) { *p = sqrtf(p[1]) / p[2] * p[3] + p[4]; }")
    forms = []
    for flags in [[], [flag]]:
        project.smeltcc("-c", "a.cu", "--keep", *flags)
        forms.append(min(project.folder.glob("*.spv")).read_bytes())
    assert forms[0] != forms[1]


def test_each_fp64_mode_has_its_own_code(project):
    project.write("a.cu", "__global__ void k(double* p) { *p *= p[1]; }")
    usual, exact, fast, narrow = (
        project.smeltcc("--emit=msl", "a.cu", *flags).stdout
        for flags in [[], ["--fp64=exact"], ["--fp64=fast"], ["--fp64", "float"]]
    )
    assert usual == exact
    assert len({exact, fast, narrow}) == 3


@pytest.mark.parametrize(
    ("flags", "shown"), [("", 1), ("-w", 0), ("--Werror all-warnings -Xcompiler -Werror", 1)]
)
def test_warning_of_doubles_never_stops_a_build(project, flags, shown):
    project.write("a.cu", "__global__ void k(float* p) {\n  *p = *p * 0.1 + p[1];\n}")
    messages = project.smeltcc("-c", "a.cu", *flags.split()).stderr
    assert len(re.findall(r"^a\.cu:2:\d+: warning: .*double", messages, re.MULTILINE)) == shown


def test_fast_math_of_the_host_spares_kernels(project):
    project.write_program(
        "a.cu",
        """
        __device__ float tiny = 1e-40f, zero = 0;
        __global__ void fill(int* out) {
          const float nan = zero / zero;
          *out = (__float_as_int(tiny * 2) != 0) + 2 * (nan != nan);
        }
        """,
    )
    assert project.output_of("a.cu", "-O3", "-Xcompiler", "-ffast-math") == "3"


def test_openmp_on_the_host(project):
    project.write(
        "a.cu",
        """
        #include <omp.h>
        __global__ void add(int* sum, int term) { atomicAdd(sum, term); }
        int main() {
          int *device, sum = 0;
          cudaMalloc(&device, sizeof sum);
          cudaMemset(device, 0, sizeof sum);
        #pragma omp parallel num_threads(4)
          add<<<1, 1>>>(device, 1 << omp_get_thread_num());
          cudaMemcpy(&sum, device, sizeof sum, cudaMemcpyDeviceToHost);
          printf("%d", sum);
        }
        """,
    )
    project.smeltcc("-c", "a.cu", "-Xcompiler", "-fopenmp")
    assert project.output_of("a.o", "-lgomp") == "15"
