"""Runs each .ll file's RUN lines, which pass it through smelt-opt and check the result."""

import os
from pathlib import Path

import lit.formats

build = Path(lit_config.params["build"]).resolve()

config.name = "smelt"
config.suffixes = [".ll"]
config.test_format = lit.formats.ShTest()
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(build / "tests/lit")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), lit_config.params["llvm_tools"], os.environ["PATH"]]
)
