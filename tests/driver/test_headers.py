"""Every header that a program may name, though most only lead to another."""

import harness

INCLUDE = harness.ROOT / "include"
# Those in smelt/ are reached through these, and the .hpp files have tests of their own.
HEADERS = sorted(
    path.relative_to(INCLUDE)
    for path in INCLUDE.rglob("*.h")
    if not path.is_relative_to(INCLUDE / "smelt")
)


def test_each_stands_alone_in_plain_cxx(project):
    sources = [project.write(f"{header}.cpp", f"#include <{header}>\n") for header in HEADERS]
    assert len(sources) > 90
    result = project.run("c++", "-std=c++17", "-fsyntax-only", f"-I{INCLUDE}", *sources)
    assert result.stderr == ""


def test_all_go_together_in_a_cuda_file(project):
    # The two versions of cuBLAS's API give different meanings to the same names.
    headers = [header for header in HEADERS if header.name != "cublas.h"]
    project.write("all.h", "".join(f"#include <{header}>\n" for header in headers))
    project.write_program("a.cu")
    assert project.smeltcc("-include", "all.h", "a.cu").stderr == ""
    assert project.run("./a.out").stdout == "42"
