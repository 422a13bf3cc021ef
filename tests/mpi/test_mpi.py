"""GPU-aware MPI: the calls, and the ways in which a program comes to link it."""

import pytest

import harness

HERE = harness.ROOT / "tests" / "mpi"
REFUSED = """#include <cuda_runtime.h>
#include <mpi.h>
int main(void) {
  void* buffer;
  MPI_Init(0, 0);
  cudaMalloc(&buffer, 1024);
  MPI_Buffer_attach(buffer, 1024);
  return MPI_Finalize();
}
"""


@pytest.fixture(scope="module")
def mpirun():
    return harness.mpirun()


@pytest.fixture(scope="module")
def calls(mpirun, smeltcc, tmp_path_factory):
    program = tmp_path_factory.mktemp("mpi") / "calls"
    smeltcc("-ccbin", "mpicxx", HERE / "calls.cu", "-o", program)
    return program


# Vulkan's memory is staged. The CPU's is passed through as it is, and Metal's at another address.
@pytest.mark.parametrize("backend", [*harness.TEST_BACKENDS, harness.HARDWARE])
def test_device_memory_behaves_as_host_memory(calls, mpirun, backend, run_on):
    # mpirun does not pass on the file that the validation layers write to, so each rank opens it.
    rank = [calls] if backend == harness.HARDWARE else [harness.ROOT / "dev", "on", backend, calls]
    result = run_on(backend, *mpirun, "-np", 3, *rank)
    assert result.stdout == "81 comparisons\n"
    assert "smelt: MPI_Win_create: this call cannot take device memory" in result.stderr
    assert "smelt: MPI_Send: the buffer reaches beyond the end" in result.stderr


@pytest.mark.parametrize("linker", ["smeltcc", "smelt-link"])
def test_linking_mpi_by_name_brings_the_layer(mpirun, smeltcc, run_on, linker, tmp_path):
    compile_flags, link_flags = (
        harness.run("mpicc", f"--showme:{what}").stdout.split() for what in ("compile", "link")
    )
    libraries = [flag for flag in link_flags if flag.startswith(("-L", "-l"))]
    (tmp_path / "main.c").write_text(REFUSED)
    smeltcc("-c", "main.c", *compile_flags, cwd=tmp_path)
    runtime = [f"-L{harness.BUILD / 'lib'}", "-lcudart"]
    harness.run(harness.BUILD / "bin" / linker, "main.o", *libraries, *runtime, cwd=tmp_path)
    result = run_on("cpu", *mpirun, "-np", 1, tmp_path / "a.out", check=False)
    assert result.returncode != 0
    assert "smelt: MPI_Buffer_attach: this call cannot take device memory" in result.stderr


def test_other_programs_do_without_it(smeltcc, tmp_path):
    (tmp_path / "main.c").write_text("int main(void) { return 0; }")
    smeltcc("-ccbin", "g++", "main.c", cwd=tmp_path)
    program = (tmp_path / "a.out").read_bytes()
    assert b"libmpi" not in program
    assert b"libsmelt_mpi" not in program


def test_a_missing_wrapper_is_named(smeltcc, tmp_path):
    result = smeltcc("-ccbin", tmp_path / "mpicxx", HERE / "calls.cu", check=False)
    assert result.returncode == 1
    assert f"-ccbin names '{tmp_path / 'mpicxx'}'" in result.stderr
