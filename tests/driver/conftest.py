"""A scratch project for the tests of smeltcc and smelt."""

import json
import os
import re
import sys
import textwrap
from pathlib import Path

import pytest

import harness

# Prints what `void fill(int*)`, a kernel of one thread, stores.
MAIN = """
int main() {
  int *device, value = -1;
  cudaMalloc(&device, sizeof value);
  fill<<<1, 1>>>(device);
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  printf("%d", value);
}
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.scratch = folder.parent / "scratch"
        self.cache = folder.parent / "cache"
        self.folder.mkdir()
        self.scratch.mkdir()
        self.env = {"TMPDIR": self.scratch, "SMELT_CACHE_DIR": self.cache, "SMELT_BACKEND": "cpu"}

    @property
    def clang(self):
        """The compiler that built Smelt, beside which LLVM's tools lie."""
        commands = json.loads((harness.BUILD / "compile_commands.json").read_text())
        return Path(commands[0]["command"].split()[0])

    def write(self, name, text):
        """The text's first line is line 1, whether or not a line break precedes it."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def write_program(self, name, kernel="__global__ void fill(int* out) { *out = 42; }"):
        return self.write(name, textwrap.dedent(kernel) + MAIN)

    def write_tool(self, name, script):
        """A shell script, in a folder that is first on the project's PATH."""
        tools = self.folder.parent / "tools"
        tools.mkdir(exist_ok=True)
        (tools / name).write_text("#!/bin/sh\n" + textwrap.dedent(script))
        (tools / name).chmod(0o755)
        self.env["PATH"] = f"{tools}{os.pathsep}{os.environ['PATH']}"

    def files(self):
        return {str(path.relative_to(self.folder)) for path in self.folder.rglob("*")}

    def run(self, *command, env=None, check=True):
        return harness.run(*command, cwd=self.folder, env=self.env | (env or {}), check=check)

    def smeltcc(self, *args, **options):
        return self.run(harness.BUILD / "bin" / "smeltcc", *args, **options)

    def smelt(self, *args, **options):
        return self.run(harness.BUILD / "bin" / "smelt", *args, **options)

    def output_of(self, *args):
        """Builds a program, and returns what it prints on the CPU."""
        self.smeltcc(*args, "-o", "program")
        return self.run("./program").stdout

    def errors_of(self, *args):
        """The error lines of a command that must fail in good order and leave no file."""
        before = self.files()
        result = self.smeltcc(*args, check=False)
        assert result.returncode == 1, result.stderr
        assert self.files() == before
        assert not list(self.scratch.iterdir())
        return re.findall(r"^.*\berror: .*$", result.stderr, re.MULTILINE)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


def header_folders(clang):
    """Where Clang finds libc++ and the C library."""
    report = harness.run(clang, "-xc++", "-stdlib=libc++", "-E", "-v", "/dev/null").stderr
    return report.split("<...> search starts here:")[1].split("End of search")[0].split()


@pytest.fixture
def apple(project):
    """Flags for an Apple host. Linux has no SDK, so its own headers stand in, under Apple's ABI."""
    if sys.platform == "darwin":
        return ["--target=arm64-apple-macos"]
    project.write("sdk/gnu/stubs-32.h", "")
    folders = [f"-isystem{folder}" for folder in [*header_folders(project.clang), "sdk"]]
    as_linux = ["-U__APPLE__", "-U__MACH__", "-U__nonnull", "-D__linux__", "-D_GNU_SOURCE"]
    return ["--target=arm64-apple-macos", *folders, *as_linux]
