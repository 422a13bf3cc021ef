"""Host code in Swift: it does what the C++ did, reads well, and says what stayed C++ and why."""

import re
from pathlib import Path

import pytest
from translating import has_cxx, report_of, run_translated, translate

import harness

INPUTS = Path(__file__).parent / "swift_host"


def in_swift(source, folder):
    translate(source, folder, language="swift")
    return folder


def original_output(sources, folder):
    # Swift never fuses a product with a sum, which Clang does where the processor can.
    harness.smeltcc("-w", "-Xcompiler", "-ffp-contract=off", *sources, "-o", folder / "original")
    return harness.run_on("cpu", folder / "original").stdout


@pytest.fixture(scope="module")
def faithful(tmp_path_factory):
    return in_swift(INPUTS / "faithful", tmp_path_factory.mktemp("faithful"))


@pytest.fixture(scope="module")
def stays(tmp_path_factory):
    return in_swift(INPUTS / "stays.cpp", tmp_path_factory.mktemp("stays"))


@pytest.mark.parametrize("flags", ["-Onone", pytest.param("-O", marks=pytest.mark.slow)])
def test_swift_prints_what_the_cxx_printed(faithful, flags, tmp_path, monkeypatch):
    monkeypatch.setenv("SMELT_SWIFT_FLAGS", flags)
    assert not has_cxx(faithful)
    assert run_translated(faithful) == original_output(
        sorted((INPUTS / "faithful").iterdir()), tmp_path
    )


def test_names_comments_and_macros_survive(faithful):
    sources = faithful / "Sources" / "Faithful"
    main = (sources / "MainProgram.swift").read_text()
    assert "// Stops at the first failure.\nfunc CHECK(" in main
    assert main.count("exit(EXIT_FAILURE)") == 1
    assert "CHECK(GPU.allocate(&out, bytes: bytes, in: .managed))  // The host reads this" in main
    assert "    // Queue everything,\n    // then wait once.\n" in main
    assert "for i in 0..<max(n, 0) {" in main
    assert "let WIDTH: Int32 = 12  // Of a row.\n" in (sources / "Numbers.swift").read_text()
    aliases = (sources / "Aliases.swift").read_text()
    assert "for j in 0..<i {" in aliases  # C declares j apart from its loop.
    assert "left out" not in aliases


def test_every_offset_of_a_mirror_is_checked(faithful):
    checks = (faithful / "Sources" / "Faithful" / "Module+Support.swift").read_text()
    assert (
        r"checkLayout(Record.self, size: 64, alignment: 16, offsets: [\.tail: 0, \.after: 16, "
        r"\.gains: 18, \.aligned: 32, \.next: 40, \.name: 48])"
    ) in " ".join(checks.split())


def test_the_report_names_the_construct_and_line_that_keep_a_function_cxx(stays):
    report = report_of(stays)
    marked = [
        (number, *found.groups())
        for number, line in enumerate((INPUTS / "stays.cpp").read_text().splitlines(), 1)
        if (found := re.search(r"  // ([\w:]+): (.*)", line))
    ]
    assert len(marked) == report.count("stays C++, because it") - 1  # And the global `visits`.
    for number, function, reason in marked:
        assert f"| `{function}` | stays.cpp:{number} | stays C++, because it {reason}" in report
    swift = (stays / "Sources" / "Stays" / "Stays.swift").read_text()
    assert "func inSwift(" in swift
    assert "func programMain(" in swift


def test_what_stays_cxx_and_the_swift_call_each_other(stays, tmp_path):
    assert run_translated(stays) == original_output([INPUTS / "stays.cpp"], tmp_path)


@pytest.mark.slow
def test_the_dam_break_needs_no_cxx(tmp_path):
    assert not has_cxx(in_swift(harness.ROOT / "examples" / "dam_break", tmp_path))
