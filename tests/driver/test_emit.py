"""smeltcc --emit."""

import re
import shutil

import pytest

import harness

TWO_KERNELS = """
    __global__ void fill(int* out) { *out = 42; }
    template <class T> __global__ void scale(T* x) { x[threadIdx.x] *= 3; }
    template __global__ void scale<float>(float*);
"""
NAMES = ["fill(int*)", "void scale<float>(float*)"]


def sections(text):
    """Maps each heading to the text beneath it."""
    _, *parts = re.split(r"^(?://|;) ==== a\.cu: (.*) ====\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def kernels_of(headings):
    return list(dict.fromkeys(heading.partition(", form")[0] for heading in headings))


def test_msl_is_what_the_object_holds(project):
    project.write("a.cu", TWO_KERNELS)
    shown = sections(project.smeltcc("--emit=msl", "a.cu").stdout)
    assert project.files() == {"a.cu"}
    assert kernels_of(shown) == NAMES
    project.smeltcc("-c", "a.cu")
    for text in shown.values():
        assert "kernel void" in text
        assert text.rstrip().encode() in (project.folder / "a.o").read_bytes()


def test_spirv_is_disassembled_under_the_numbers_of_the_kept_files(project):
    if not shutil.which("spirv-dis"):
        harness.unavailable("spirv-dis is not installed")
    project.write("a.cu", TWO_KERNELS)
    shown = sections(project.smeltcc("--emit=spirv", "--keep", "a.cu").stdout)
    assert kernels_of(shown) == NAMES
    assert len(shown) == len(list(project.folder.glob("*.spv")))
    for module in project.folder.glob("a._Z4fillPi.*.spv"):
        text = shown[f"fill(int*), form {module.suffixes[-2][1:]}"]
        assert text.rstrip() == project.run("spirv-dis", module).stdout.rstrip()
    assert not list(project.scratch.iterdir())


def test_spirv_without_the_disassembler(project):
    project.write("a.cu", TWO_KERNELS)
    project.env["PATH"] = project.folder
    (error,) = project.errors_of("--emit=spirv", "a.cu", "-o", "a.txt")
    assert "install SPIRV-Tools" in error


def test_llvm_is_a_valid_module_even_in_a_command_that_compiles(project):
    project.write("a.cu", TWO_KERNELS)
    assert project.smeltcc("--emit=llvm", "-c", "a.cu", "-o", "a.ll").stdout == ""
    shown = sections((project.folder / "a.ll").read_text())
    assert list(shown) == NAMES
    assert "fmul" in shown[NAMES[1]]
    project.run(project.clang.with_name("llvm-as"), "a.ll")


@pytest.mark.parametrize("kind", ["msl", "llvm"])
def test_file_without_a_kernel(project, kind):
    project.write("a.cu", "int main() {}")
    assert sections(project.smeltcc(f"--emit={kind}", "a.cu").stdout) == {"no kernel": ""}


def test_error_in_the_source_leaves_no_listing(project):
    project.write("a.cu", "__global__ void k() { missing(); }")
    (error,) = project.errors_of("--emit=msl", "a.cu", "-o", "a.metal")
    assert error.startswith("a.cu:1:")
