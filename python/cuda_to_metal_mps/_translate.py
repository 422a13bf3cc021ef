"""`smelt translate` and `smelt check`, as functions."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ._errors import CompileError, Diagnostic, Error
from ._extension import Result, interruptibly, native

AnyPath = str | os.PathLike[str]
Config = AnyPath | Mapping[str, Any] | None
Kind = Literal["error", "unsupported", "slow", "emulated", "mapped"]


@dataclass(frozen=True)
class Finding:
    """One line of a report. `file` is relative to the input's folder."""

    file: str
    line: int
    kind: Kind
    subject: str
    """A kernel, a function or a call; or empty."""
    message: str

    def __str__(self) -> str:
        parts = [f"{self.file}:{self.line}", self.kind, self.subject, self.message]
        return ": ".join(filter(None, parts))


@dataclass(frozen=True)
class Report:
    """What a translation or a check found, sorted by place."""

    findings: tuple[Finding, ...]

    @property
    def errors(self) -> tuple[Finding, ...]:
        """The findings that keep a file from being ported."""
        return tuple(finding for finding in self.findings if finding.kind == "error")

    @property
    def ok(self) -> bool:
        """Whether there are no errors."""
        return not self.errors

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


def translate(
    input: AnyPath,
    output: AnyPath,
    language: Literal["swift", "objc"] = "swift",
    config: Config = None,
    *,
    force: bool = False,
) -> Report:
    """Writes a Metal project for a CUDA file or folder. An error in a source is a finding.

    Args:
        input: A source file, or a folder of them.
        output: The project's folder.
        language: That of the host code.
        config: A TOML file of settings, or a mapping with the same keys.
        force: Overwrite the files of an earlier translation even if they have been edited.
    """
    if language not in ("swift", "objc"):
        raise ValueError(f"language is 'swift' or 'objc', not {language!r}")
    is_swift = language == "swift"
    source, target = os.fspath(input), os.fspath(output)
    return _report(
        _configured(config, lambda file: native.translate(source, file, target, is_swift, force))
    )


def check(path: AnyPath, config: Config = None) -> Report:
    """Reports what would not port to an Apple GPU, or would be slow on one."""
    source = os.fspath(path)
    return _report(_configured(config, lambda file: native.check(source, file)))


def to_msl(source: str | os.PathLike[str], config: Config = None) -> str:
    """The Metal Shading Language for CUDA text, or for a `pathlib.Path`. Raises CompileError."""

    def work(file: str | None) -> tuple[dict[str, bytes], str]:
        if not isinstance(source, str):
            return native.translate_kernels(source, file)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "source.cu")
            path.write_bytes(source.encode())
            return native.translate_kernels(path, file)

    files, findings = _configured(config, work)
    if errors := _report(findings).errors:
        diagnostics = [Diagnostic(each.file, each.line, each.message) for each in errors]
        raise CompileError(str(Report(errors)), diagnostics)
    return _joined({name: text.decode(errors="replace") for name, text in files.items()})


def _joined(files: dict[str, str]) -> str:
    """The shaders one after another, with each of their headers where it is first included."""
    seen = set()

    def expand(name: str) -> str:
        def include(match: re.Match[str]) -> str:
            header = os.path.normpath(os.path.join(os.path.dirname(name), match[1]))
            return expand(header) if header in files else match[0]

        if name in seen:
            return ""
        seen.add(name)
        text = files[name].replace("#pragma once\n", "")
        return re.sub(r'^#include "(.*)"\n', include, text, flags=re.MULTILINE)

    shaders = [name for name in files if name.endswith(".metal")]
    return "\n".join(f"// {name}\n" * (len(shaders) > 1) + expand(name) for name in shaders)


def _report(text: str) -> Report:
    return Report(tuple(Finding(**entry) for entry in json.loads(text)["findings"]))


def _configured(config: Config, work: Callable[[str | None], Result]) -> Result:
    """Runs `work` with the settings in a file, so that one reader judges them all."""

    def run() -> Result:
        if not isinstance(config, Mapping):
            return work(None if config is None else os.fspath(config))
        settings = dict(config)
        if isinstance(paths := settings.get("include_paths"), list | tuple):
            settings["include_paths"] = [os.path.abspath(path) for path in paths]
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".toml") as file:
            file.write("\n".join(_pairs(settings)))
            file.flush()
            try:
                return work(file.name)
            except Error as error:
                raise Error(re.sub(rf"{re.escape(file.name)}:\d+", "config", str(error))) from None

    return interruptibly(run)


def _pairs(table: Mapping[str, Any]) -> list[str]:
    return [f"{_toml(key)} = {_toml(value)}" for key, value in table.items()]


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(_pairs(value)) + "}"
    return json.dumps(value, ensure_ascii=False, default=os.fspath)
