"""Runs `smelt translate`, and what it writes."""

import sys

import harness

SMELT = harness.BUILD / "bin" / "smelt"


def translate(source, project, *options, language="objc", check=True):
    words = ["--input", source, "--output", project, "--language", language, *options]
    return harness.run(SMELT, "translate", *words, check=check)


def run_translated(project, *args):
    if sys.platform != "darwin":
        harness.require_standin()
    if (project / "Sources" / "MetalCompute").exists():
        harness.require_swift()
    return harness.run(harness.ROOT / "dev", "run-translated", project, *args).stdout


def files_of(project):
    """Their bytes by path, without what a build has added."""
    paths = (path.relative_to(project) for path in project.rglob("*") if path.is_file())
    return {str(path): (project / path).read_bytes() for path in paths if path.parts[0] != ".build"}


def report_of(project):
    return (project / "REPORT.md").read_text()


def has_cxx(project):
    return any(project.glob("Sources/*Cxx"))
