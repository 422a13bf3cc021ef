"""The Swift package around the translated host code: its support code, bridge and MPS route."""

import importlib
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import harness

INPUTS = Path(__file__).parent / "swift_package"
LIBRARY_CASES = harness.ROOT / "tests" / "cases" / "libs"
STANDIN = harness.ROOT / "tests" / "metal_standin" / "swift"


def translate(source, folder):
    harness.require_swift()
    options = ["--input", source, "--output", folder / "package", "--language", "swift"]
    harness.run(harness.BUILD / "bin" / "smelt", "translate", *options)
    return folder / "package"


def run(package, **options):
    return harness.run(harness.ROOT / "dev", "run-translated", package, **options)


def expected(source):
    return source.with_suffix(".expected").read_text()


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    package = translate(INPUTS / "extended.cu", tmp_path_factory.mktemp("extended"))
    shutil.copy(INPUTS / "Extension.swift", package / "Sources" / "Extended")
    shutil.copy(INPUTS / "own.metal", package / "Sources" / "Extended" / "Shaders")
    return package


@pytest.fixture(scope="module")
def crossing(tmp_path_factory):
    return translate(INPUTS / "crossing.cu", tmp_path_factory.mktemp("with é"))


def copied(package, folder):
    return shutil.copytree(package, folder / "copy", ignore=shutil.ignore_patterns(".build"))


def edited(package, folder, path, old, new):
    copy = copied(package, folder)
    text = (copy / path).read_text()
    assert old in text
    (copy / path).write_text(text.replace(old, new))
    return copy


def test_hand_written_swift_and_metal_join_the_translated_kernels(extended):
    assert run(extended).stdout == expected(INPUTS / "extended.cu")


def test_another_module_uses_a_library(tmp_path):
    package = translate(INPUTS / "shapes.cu", tmp_path)
    text = (package / "Sources" / "Shapes" / "Shapes.swift").read_text()
    assert re.search(r"^func blocksFor\(", text, re.MULTILINE)
    (package / "Sources" / "Client").mkdir()
    shutil.copy(INPUTS / "Client.swift", package / "Sources" / "Client" / "main.swift")
    with (package / "Package.swift").open("a") as manifest:
        manifest.write(
            'package.targets.append(.executableTarget(name: "Client", dependencies: ["Shapes"]))\n'
            'package.products.append(.executable(name: "Client", targets: ["Client"]))\n'
        )
    assert run(package).stdout == expected(INPUTS / "shapes.cu")


def test_a_broken_shader_ends_the_program_with_the_compilers_message(extended, tmp_path):
    package = edited(extended, tmp_path, "Sources/Extended/Shaders/own.metal", "*= 3", "*= three")
    result = run(package, check=False)
    assert result.returncode == 1
    assert "Metal could not build triple of own.metal" in result.stderr
    assert "three" in result.stderr


def test_calls_globals_and_exceptions_cross_both_ways(crossing):
    header = (crossing / "Sources" / "CxxBridge" / "include" / "CxxBridge.h").read_text()
    for name in ["inCxx_Account_rounded", "inCxx_crossings", "inSwift_relayInSwift"]:
        assert name in header
    assert run(crossing).stdout == expected(INPUTS / "crossing.cu")


def test_the_entry_point_may_stay_in_cxx(tmp_path):
    source = tmp_path / "crossing.cu"
    text = (INPUTS / "crossing.cu").read_text()
    source.write_text(text.replace("int main() {", "int main() {\n  STAYS_CXX;"))
    package = translate(source, tmp_path)
    assert 'targets: ["CrossingCxx"]' in (package / "Package.swift").read_text()
    assert run(package).stdout == expected(INPUTS / "crossing.cu")


@pytest.mark.slow
def test_calls_cross_to_and_from_a_precompiled_file(tmp_path):
    package = translate(INPUTS / "precompiled", tmp_path)
    assert list(package.glob("Precompiled/*.o"))
    assert "inCxx_fillWith" in (package / "Sources/CxxBridge/include/CxxBridge.h").read_text()
    assert run(package).stdout == "42 45 1\n"


def test_the_manifest_decides_what_is_built(crossing, tmp_path):
    result = run(
        edited(crossing, tmp_path, "Package.swift", '"MetalCompute", "Cxx', '"Cxx'), check=False
    )
    assert result.returncode != 0
    assert "no such module 'MetalCompute'" in result.stderr


@pytest.mark.slow
def test_swift_build_builds_all_of_it(crossing):
    result = run(crossing, env={"SMELT_SWIFT_BUILD": "1"})
    assert result.stdout == expected(INPUTS / "crossing.cu")


def test_swift_build_builds_it_around_a_runtime_that_is_built(crossing, tmp_path, monkeypatch):
    """The runtime's sources, which take SwiftPM minutes, are emptied and their objects linked."""
    harness.require_standin()
    monkeypatch.syspath_prepend(harness.ROOT / "scripts")
    runtime = importlib.import_module("translated_runtime")
    objects = set(runtime.link_arguments(crossing)) - set(runtime.standin_inputs())
    package = copied(crossing, tmp_path)
    for pattern in ["*.cpp", "*.mm"]:
        for source in (package / "Sources" / "SmeltRuntime").rglob(pattern):
            source.write_text("")
    flags = shlex.join(word for path in sorted(objects) for word in ("-Xclang-linker", path))
    result = run(package, env={"SMELT_SWIFT_BUILD": "1", "SMELT_SWIFT_FLAGS": flags})
    assert result.stdout == expected(INPUTS / "crossing.cu")
    assert list(package.glob(".build/*/debug/Crossing_Crossing.*/Shaders/crossing.metal"))


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name == "layers" else pytest.mark.slow)
        for name in ["blas12", *harness.MPS_METHODS]
    ],
)
def test_library_calls_reach_mps_through_swift(name, tmp_path):
    source = LIBRARY_CASES / f"{name}.cu"
    package = translate(source, tmp_path)
    assert (package / "Sources" / "MPSRoute" / "Graph.swift").exists()
    assert not list(package.rglob("encoding.mm"))
    trace = tmp_path / "calls.txt"
    trace.touch()
    assert run(package, env={"SMELT_STANDIN_TRACE": trace}).stdout == expected(source)
    if sys.platform != "darwin":
        assert harness.MPS_METHODS.get(name, set()) <= harness.mps_methods(trace.read_text())


def test_each_name_in_the_standin_has_a_source():
    listed = set(re.findall(r"`(\w+)`", (STANDIN / "README.md").read_text()))
    texts = [path.read_text() for path in STANDIN.glob("*/*.swift")]
    # What is marked for the stand-in alone, with its members, and the classes behind the protocols.
    hidden = (
        r"(?ms)^(@_spi\(StandIn\) (public|extension)|(final )?class|private) [^\n]*(\{$.*?^\}|\}$)"
    )
    shown = re.sub(hidden, "", "\n".join(texts))
    kinds = "func|var|case|class|struct|enum|protocol"
    pattern = rf"(?m)^(?: {{4}})?(?:public )?(?:static )?(?:{kinds}) ([A-Za-z]\w*)"
    declared = set(re.findall(pattern, shown)) - {"object"}
    assert len(declared) > 100
    assert declared <= listed
