"""Each fault is shown once, at the user's line, and leaves no output."""

import re

import pytest

FAULTS = {
    "both passes": ("__global__ void k() { missing(); }", "undeclared identifier 'missing'"),
    "host only": ("#ifndef __CUDA_ARCH__\nint x = y;\n#endif", "undeclared identifier 'y'"),
    "device only": ("#ifdef __CUDA_ARCH__\nint x = y;\n#endif", "undeclared identifier 'y'"),
    "header": ("#include <missing.h>", "'missing.h' file not found"),
    "host call": ("void h();\n__global__ void k() { h(); }", "no matching function"),
    "host call through both spaces": (
        "void h();\n__host__ __device__ void f() { h(); }\n__global__ void k() { f(); }",
        "reference to __host__ function 'h'",
    ),
    "shared object": ("__global__ void k() { __shared__ dim3 d(1, 2); }", "for __shared__ var"),
    "shared array": ("__global__ void k() { __shared__ dim3 d[2] = {}; }", "for __shared__ var"),
    "template in use": (
        "template <class T> struct Box { int get() { return this->missing; } }; "
        "int x = Box<int>().get();",
        "no member named 'missing'",
    ),
    "jump past a destructor's object": (
        "struct Guard { Guard(int); ~Guard(); };\nvoid f() { goto end; Guard guard(1); end:; }",
        "cannot jump",
    ),
    "exception": ("__global__ void k() { throw 1; }", "cannot use 'throw'"),
    "launch from a kernel": (
        "__global__ void child() {}\n__global__ void k() { child<<<1, 1>>>(); }",
        "Smelt cannot launch a kernel from device code",
    ),
    "host assembly": ('void f() { asm("frobnicate"); }', "frobnicate|instruction"),
    "device assembly": ('__global__ void k() { asm volatile("frobnicate;"); }', "assembly|PTX"),
    "vector of unequal parts": (
        '__global__ void k(int* p) { asm("mov.b32 %0, {1, 2, 3};" : "=r"(*p)); }',
        "parts cannot be of one size",
    ),
    "undefined function": (
        "__device__ int elsewhere();\n__global__ void k(int* p) { *p = elsewhere(); }",
        "elsewhere",
    ),
}


@pytest.mark.parametrize(("source", "message"), FAULTS.values(), ids=FAULTS)
def test_fault_is_shown_once(project, source, message):
    project.write("a.cu", f"// Line 1\n{source}\n")
    (error,) = project.errors_of("-c", "a.cu")
    assert re.match(rf"a\.cu:{3 if chr(10) in source else 2}:\d+: .*({message})", error)


def test_warnings(project):
    project.write("a.cu", "__global__ void k(int* p) { *p == 1; }\n")
    assert project.smeltcc("-c", "a.cu").stderr.count("warning:") == 1
    assert project.smeltcc("-c", "a.cu", "-w").stderr == ""
    assert len(project.errors_of("-c", "a.cu", "-o", "b.o", "-Werror", "all-warnings")) == 1


def test_own_headers_raise_no_warning(project):
    project.write_program("a.cu")
    flags = "-Wall,-Wextra,-Wshadow,-Wconversion,-pedantic,-Ofast,-fno-tree-vrp"
    assert project.smeltcc("-c", "a.cu", "-Xcompiler", flags).stderr == ""


def test_one_bad_file_leaves_no_object(project):
    project.write("good.cpp", "int x;\n")
    project.write("bad.cpp", "int y = z;\n")
    assert len(project.errors_of("-c", "good.cpp", "bad.cpp", "-MD")) == 1


def test_failed_link_keeps_the_old_program(project):
    project.write("a.cpp", "void missing();\nint main() { missing(); }\n")
    old = project.write("a.out", "the old program")
    assert project.errors_of("a.cpp")
    assert old.read_text() == "the old program"


@pytest.mark.parametrize(
    "text",
    [b"\x7fELF\0\xff\xfe" * 50, b"<<< < << >> >", b"/*", b"(" * 9999],
    ids=["binary", "brackets", "comment", "nesting"],
)
def test_files_that_are_not_programs(project, text):
    (project.folder / "a.cu").write_bytes(text)
    assert project.errors_of("-c", "a.cu")


@pytest.mark.parametrize("fault", ["crash", "llvm_fatal_error"])
def test_fault_in_the_compiler_is_reported(project, fault):
    project.write("a.cu", f"#pragma clang __debug {fault}\n")
    result = project.smeltcc("-c", "a.cu", check=False)
    assert result.returncode == 70
    assert re.search(r"internal error: .* while compiling 'a\.cu'", result.stderr)
    assert project.files() == {"a.cu"}
    assert not list(project.scratch.iterdir())
