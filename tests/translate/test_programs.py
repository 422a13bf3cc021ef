"""Translated programs print what they print under smeltcc."""

import re
from pathlib import Path

import pytest
from translating import files_of, has_cxx, report_of, run_translated, translate

import common
import example
import harness

HERE = Path(__file__).parent
CASES = harness.ROOT / "tests" / "cases"
PRECOMPILED = "stays precompiled"
LIBRARY_CASES = ["gemm", "layers", "randfft"]
IN_CI = {("core/params", "objc"), ("wide/graph", "objc"), ("wide/texture", "objc")}


def cases():
    sources = [*sorted(CASES.glob("core/*.cu")), *sorted(CASES.glob("wide/*.cu"))]
    names = [f"{source.parent.name}/{source.stem}" for source in sources]
    for name in names + [f"libs/{name}" for name in LIBRARY_CASES]:
        for language in ("objc", "swift"):
            marks = [] if (name, language) in IN_CI else [pytest.mark.slow]
            yield pytest.param(name, language, marks=marks)


@pytest.mark.parametrize(("name", "language"), list(cases()))
def test_case(name, language, tmp_path):
    translate(CASES / f"{name}.cu", tmp_path, language=language)
    assert (PRECOMPILED in report_of(tmp_path)) == (name in ("wide/cub", "wide/thrust"))
    assert run_translated(tmp_path) == (CASES / f"{name}.expected").read_text()


@pytest.mark.slow
def test_ten_core_programs_are_pure_swift(tmp_path):
    translate(CASES / "core", tmp_path, language="swift")
    projects = [manifest.parent for manifest in tmp_path.glob("*/Package.swift")]
    assert len(projects) == 12
    assert sum(not has_cxx(project) for project in projects) >= 10


@pytest.mark.parametrize("language", ["objc", pytest.param("swift", marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ["idioms", "pointers", "linked", "openmp"])
def test_project(name, language, tmp_path):
    translate(HERE / name, tmp_path, language=language)
    assert PRECOMPILED not in report_of(tmp_path)
    assert run_translated(tmp_path) == (HERE / name / "expected.txt").read_text()


@pytest.mark.parametrize("language", ["objc", pytest.param("swift", marks=pytest.mark.slow)])
def test_a_module_for_the_driver_api_comes_with_the_project(language, tmp_path, monkeypatch):
    translate(HERE / "driver", tmp_path, language=language)
    assert "scale64.fatbin from scale.cu" in report_of(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert run_translated(tmp_path) == "42\n"


@pytest.mark.slow
def test_texture_references_need_no_type_in_swift(tmp_path):
    source = tmp_path / "fetch.cu"
    source.write_text(
        "texture<int> table;\n"
        "__global__ void fetch(int* out) { *out = tex1Dfetch(table, 0); }\n"
        'int main() { puts("built"); }\n'
    )
    translate(source, tmp_path / "project", language="swift")
    assert run_translated(tmp_path / "project") == "built\n"


def test_what_is_not_plain_cxx_stays_precompiled_with_what_it_launches(tmp_path):
    source = tmp_path / "input"
    source.mkdir()
    (source / "kernel.cu").write_text('__global__ void say(int x) { printf("%d\\n", x); }\n')
    (source / "main.cu").write_text(
        "#define ONE_THREAD <<<1, 1>>>\n"
        "__global__ void say(int);\n"
        "int main() { say ONE_THREAD(7); cudaDeviceSynchronize(); }\n"
    )
    translate(source, tmp_path / "project")
    report = report_of(tmp_path / "project")
    assert "brackets but not its arguments at main.cu:1" in report
    assert "shares kernels or device variables with main.cu" in report
    assert run_translated(tmp_path / "project") == "7\n"


@pytest.mark.slow
def test_kernels_follow_virtual_memory_as_it_moves(tmp_path):
    translate(CASES / "runtime/virtual_memory.cu", tmp_path)
    assert report_of(tmp_path).count("the program maps virtual memory") == 2
    assert run_translated(tmp_path) == (CASES / "runtime/virtual_memory.expected").read_text()


def summary_of(output):
    return re.findall(r"^(?:Particles|Steps|Energy|Front position):.*", output, re.MULTILINE)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["objc", "swift"])
def test_dam_break_gives_the_same_summary(language, tmp_path):
    options = ["--spacing", "0.04", "--end-time", "0.01", "--output", tmp_path / "results"]
    program = example.build(common.SMELTCC, [], tmp_path / "compiled")
    expected = summary_of(harness.run_on("cpu", program, *options).stdout)
    project = tmp_path / "project"
    translate(example.EXAMPLE, project, language=language)
    assert not re.search(f"from the compiler|{PRECOMPILED}", report_of(project))
    assert len(expected) == 4
    assert summary_of(run_translated(project, *options)) == expected


@pytest.mark.slow
def test_a_project_builds_its_own_runtime(tmp_path):
    """A header that is not the checkout's makes run-translated compile all that was copied."""
    translate(CASES / "core" / "symbols.cu", tmp_path)
    with (tmp_path / "Sources/SmeltRuntime/include/driver_types.h").open("a") as header:
        header.write("// Edited.\n")
    assert run_translated(tmp_path) == (CASES / "core" / "symbols.expected").read_text()


def code_blocks(page):
    """Each block of a page that follows a line which names its file."""
    return dict(re.findall(r"`([\w./]+)`:\n\n```\w+\n(.*?)```", page.read_text(), re.DOTALL))


def test_the_manuals_example_is_true(tmp_path):
    blocks = code_blocks(harness.ROOT / "docs" / "translate.md")
    source = tmp_path / "saxpy.cu"
    source.write_text(blocks.pop("saxpy.cu"))
    written = {}
    for language in ("objc", "swift"):
        translate(source, tmp_path / language, language=language)
        written |= files_of(tmp_path / language)
    assert len(blocks) == 3
    for path, text in blocks.items():
        assert text in written[path].decode(), path
    assert run_translated(tmp_path / "objc") == "y[999] = 1999\n"

    runtime = "\n".join(files_of(tmp_path / "objc" / "Sources" / "SmeltRuntime"))
    assert not re.search(r"vulkan/.*cpp|cpu/.*cpp|runtime/api/(graph|texture)|libs/|nvml", runtime)
    assert not any(str(harness.ROOT).encode() in text for text in written.values())
