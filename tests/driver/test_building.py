"""Objects, libraries, programs, rules for make, and kept files."""

import os
import re
import shutil
import sys

import pytest

import harness

# Each copy has private things of the same names, and shares one kernel template.
PART = """
    #include "shared.h"
    static __device__ int factor = FACTOR;
    static __global__ void scale(int* value) { *value *= factor; }
    int NAME(int value) {
      int* device;
      cudaMalloc(&device, sizeof value);
      cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
      scale<<<1, 1>>>(device);
      increment<<<1, 1>>>(device);
      cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
      return value;
    }
"""


@pytest.fixture
def parts(project):
    """A program of four files that prints 70."""
    project.write("shared.h", "template <class T> __global__ void increment(T* x) { ++*x; }\n")
    project.write("two.cu", PART.replace("FACTOR", "2").replace("NAME", "two"))
    project.write("three.cu", PART.replace("FACTOR", "3").replace("NAME", "three"))
    project.write("seed.c", "int seed(void) { int class = 11; return class; }\n")
    project.write(
        "main.cpp",
        """
        #include <cuda_runtime.h>
        #include <iostream>
        extern "C" int seed();
        int two(int), three(int);
        int main() {
          std::cout << three(two(seed()));
          return cudaDeviceSynchronize();
        }
        """,
    )
    return project


def test_several_languages_in_one_command(parts):
    assert parts.output_of("-O2", "main.cpp", "two.cu", "three.cu", "seed.c") == "70"


def test_objects_and_static_libraries(parts):
    parts.smeltcc("-c", "two.cu", "seed.c")
    parts.smeltcc("-lib", "three.cu", "seed.o", "-o", "libparts.a")
    assert parts.output_of("main.cpp", "two.o", "-L.", "-lparts") == "70"


def test_the_steps_of_separate_compilation(parts):
    parts.smeltcc("-dc", "two.cu", "three.cu")
    parts.smeltcc("-dlink", "two.o", "three.o", "-o", "link.o")
    assert parts.output_of("main.cpp", "seed.c", "two.o", "three.o", "link.o") == "70"


def test_shared_library(parts):
    parts.smeltcc("-shared", "two.cu", "-o", "libtwo.so")
    path = ["-Xlinker", f"-rpath,{parts.folder}"]
    assert parts.output_of("main.cpp", "three.cu", "seed.c", "-L.", "-ltwo", *path) == "70"


def test_launch_of_a_kernel_from_another_file(project):
    project.write("kernel.cu", "__global__ void fill(int* out) { *out = 7; }\n")
    project.write_program("main.cu", "__global__ void fill(int* out);")
    assert project.output_of("main.cu", "kernel.cu") == "7"


def test_static_objects_may_launch(project):
    project.write(
        "a.cu",
        """
        __global__ void say(int number) { printf("%d", number); }
        struct Early {
          Early() { say<<<1, 1>>>(1); }
          ~Early() { say<<<1, 1>>>(3); cudaDeviceSynchronize(); }
        } early;
        int main() { say<<<1, 1>>>(2); }
        """,
    )
    assert project.output_of("a.cu") == "123"


def test_names_with_spaces_and_accents(project):
    project.write_program("my café/a b.cu")
    assert project.output_of("my café/a b.cu") == "42"


def test_rules_make_rebuilds_by(project):
    if not shutil.which("make"):
        harness.unavailable("make is not installed")
    headers = [project.write(name, "\n") for name in ["host side.h", "device.h"]]
    project.write(
        "a.cu",
        """
        #ifdef __CUDA_ARCH__
        #include "device.h"
        #else
        #include "host side.h"
        #endif
        """,
    )
    project.write("Makefile", "a.o:\n\tfalse\ninclude a.d\n")
    project.smeltcc("-c", "a.cu", "-MMD", "-MP")
    assert "cuda_runtime.h" not in (project.folder / "a.d").read_text()
    built = (project.folder / "a.o").stat().st_mtime
    for header in headers:
        assert project.run("make", "-q", check=False).returncode == 0
        os.utime(header, (built + 10, built + 10))
        assert project.run("make", "-q", check=False).returncode == 1
        os.utime(header, (built - 10, built - 10))


def test_rules_alone(project):
    project.write("a.cu", "\n")
    rule = project.smeltcc("-M", "a.cu", "-MT", "obj/a.o").stdout
    assert rule.startswith("obj/a.o : a.cu")
    assert "cuda_runtime.h" in rule
    assert project.files() == {"a.cu"}


def test_keep(project):
    project.write_program("a.cu")
    project.smeltcc("-c", "a.cu", "--keep", "--keep-dir", "kept")
    kept = project.folder / "kept"
    assert "ptx_kernel void @_Z4fillPi" in (kept / "a.device.ll").read_text()
    assert list(kept.glob("a._Z4fillPi.[0-9].spv"))
    harness.validate_spirv(kept)
    (shader,) = kept.glob("a._Z4fillPi.[0-9].metal")
    assert "kernel void smelt_kernel(" in shader.read_text()


@pytest.mark.skipif(sys.platform == "darwin", reason="DYLD_LIBRARY_PATH always comes first")
def test_library_path_selects_the_runtime(project):
    project.write_program("a.cu")
    project.smeltcc("a.cu")
    project.write("other/libsmelt.so", "not a library")
    result = project.run("./a.out", env={"LD_LIBRARY_PATH": "other"}, check=False)
    assert "other/libsmelt.so" in result.stderr


def test_objects_are_reproducible_and_nothing_else_is_left(project):
    project.write_program("a.cu")
    for name in ["one.o", "two.o"]:
        project.smeltcc("-O2", "-c", "a.cu", "-o", name)
    assert (project.folder / "one.o").read_bytes() == (project.folder / "two.o").read_bytes()
    assert project.files() == {"a.cu", "one.o", "two.o"}
    assert not list(project.scratch.iterdir())


def test_kernels_are_optimised_whatever_the_hosts_level(project):
    project.write("a.cu", "__global__ void k(float* y, float a) { y[threadIdx.x] *= a; }")
    sizes = set()
    for flags in [["-O0", "-g"], ["-O3"]]:
        project.smeltcc("-c", "a.cu", *flags)
        symbols = project.run(project.clang.with_name("llvm-nm"), "-S", "a.o").stdout
        (size,) = re.findall(r"(\w+) t _+Z1kPff\.cpu$", symbols, re.MULTILINE)
        sizes.add(size)
    assert len(sizes) == 1


def test_output_to_a_device(project):
    project.write("a.cpp", "int main() {}\n")
    project.smeltcc("a.cpp", "-o", os.devnull)
    assert project.files() == {"a.cpp"}
    assert not os.path.isfile(os.devnull)
