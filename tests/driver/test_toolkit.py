"""Build systems take an installed Smelt for a CUDA toolkit, even after it has been moved."""

import sys

import pytest

import harness

pytestmark = pytest.mark.xdist_group("toolkit")

DEVICE_COUNT = """
    #include <cuda_runtime.h>
    #include <stdio.h>
    int main() {
      int count = 0;
      cudaGetDeviceCount(&count);
      printf("%d", count);
    }
"""


@pytest.fixture(scope="module")
def toolkit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toolkit")
    harness.run("cmake", "--install", harness.BUILD, "--prefix", folder / "installed")
    return (folder / "installed").rename(folder / "moved")


def build_with_cmake(project, text, setting):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.24)" + text)
    project.run("cmake", "-G", "Ninja", "-B", "build", setting)
    project.run("cmake", "--build", "build")


def test_the_tree_stands_alone(project, toolkit):
    links = [path for path in toolkit.rglob("*") if path.is_symlink()]
    assert links
    assert all(path.exists() and toolkit in path.resolve().parents for path in links)
    assert "cpu" in project.run(toolkit / "bin/smelt", "devices").stdout


def test_hipconfig(project, toolkit):
    assert project.run(toolkit / "bin/hipconfig", "--platform").stdout == "nvidia"
    assert project.run(toolkit / "bin/hipconfig", "--rocmpath").stdout == str(toolkit)


def test_cccl_is_where_cuda_13_has_it(project, toolkit):
    if not (harness.BUILD / "include/cccl").exists():
        harness.unavailable("CCCL is not installed")
    project.write("a.cpp", "#include <cuda/std/version>")
    for root in (harness.BUILD, toolkit):
        cccl = root / "include" / "cccl"
        assert (cccl / "nv/target").is_file()
        # Naming it does not bypass the headers that replace some of its own.
        for flag in ("-I", "-isystem"):
            rule = project.run(root / "bin/nvcc", "-M", flag, cccl, "a.cpp").stdout
            assert "include/smelt/cccl/cuda/std/__cccl/compiler.h" in rule


def test_link_with_the_hosts_compiler(project, toolkit):
    project.write_program("a.cu")
    project.run(toolkit / "bin/nvcc", "-c", "a.cu")
    libraries = ["-lcudart_static", "-lcudadevrt", "-lcudart", "-lnvToolsExt", "-lnvidia-ml"]
    project.run("c++", "a.o", f"-L{toolkit}/lib64", *libraries)
    assert project.run("./a.out").stdout == "42"
    assert bytes(toolkit) in (project.folder / "a.out").read_bytes()


@pytest.mark.skipif(sys.platform == "darwin", reason="a Mac has no GCC")
def test_openmp_is_shared_with_gcc(project, toolkit):
    project.write(
        "a.cu",
        """
        #include <omp.h>
        int threadBits() {
          int bits = 0;
        #pragma omp parallel reduction(+ : bits)
          bits += 1 << omp_get_thread_num();
          return bits;
        }
        """,
    )
    project.write(
        "main.cpp",
        """
        #include <omp.h>
        int threadBits();
        int main() { omp_set_num_threads(5); __builtin_printf("%d", threadBits()); }
        """,
    )
    project.run(toolkit / "bin/nvcc", "-c", "a.cu", "-Xcompiler", "-fopenmp")
    project.run("g++", "-fopenmp", "main.cpp", "a.o", f"-L{toolkit}/lib64", "-lgomp", "-lcudart")
    assert project.run("./a.out").stdout == "31"


def test_cmake_language(project, toolkit):
    project.write("part.cu", "__device__ int part() { return 42; }\n")
    project.write_program(
        "a.cu", "__device__ int part(); __global__ void fill(int* p) { *p = part(); }"
    )
    project.write("count.cpp", DEVICE_COUNT)
    text = """
        project(example CXX CUDA)
        find_package(CUDAToolkit 12 REQUIRED)
        set(CMAKE_CUDA_ARCHITECTURES native)
        set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
        add_library(part STATIC part.cu)
        add_executable(program a.cu)
        target_link_libraries(program part CUDA::nvml CUDA::nvtx3)
        add_executable(count count.cpp)
        target_link_libraries(count CUDA::cudart)
    """
    build_with_cmake(project, text, f"-DCMAKE_CUDA_COMPILER={toolkit}/bin/nvcc")
    assert project.run("build/program").stdout == "42"
    assert project.run("build/count").stdout == "1"


def test_cmakes_old_module(project, toolkit):
    project.write_program("a.cu")
    text = """
        project(example CXX)
        find_package(CUDA 12 REQUIRED)
        cuda_add_executable(program a.cu)
    """
    build_with_cmake(project, text, f"-DCUDA_TOOLKIT_ROOT_DIR={toolkit}")
    assert project.run("build/program").stdout == "42"


def test_cmake_finds_the_libraries(project, toolkit):
    source = """
        #include <cublas_v2.h>
        #include <stdio.h>
        int main(void) {
          float x = 6.5f, square = 0, *device;
          cublasHandle_t handle;
          cublasCreate(&handle);
          cudaMalloc((void**)&device, sizeof x);
          cublasSetVector(1, sizeof x, &x, 1, device, 1);
          cublasSdot(handle, 1, device, 1, device, 1, &square);
          printf("%g", square);
        }
    """
    project.write("a.c", source)
    text = """
        project(example C)
        find_package(CUDAToolkit 12 REQUIRED)
        add_executable(program a.c)
        target_link_libraries(program CUDA::cublas CUDA::cublasLt CUDA::curand CUDA::cufft)
    """
    build_with_cmake(project, text, f"-DCUDAToolkit_ROOT={toolkit}")
    assert project.run("build/program").stdout == "42.25"
