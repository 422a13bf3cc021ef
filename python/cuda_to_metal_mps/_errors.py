"""The module's exceptions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_ERROR_LINE = re.compile(r"^(\S.*?)(?::(\d+))?(?::\d+)?: (?:fatal )?error: (.*)$", re.MULTILINE)


class Error(Exception):
    """The base of the others. By itself: a missing input, a wrong option or a wrong setting."""


@dataclass(frozen=True)
class Diagnostic:
    """One error in a source. Lines count from 1; 0 means the file as a whole."""

    file: str
    line: int
    message: str


class CompileError(Error):
    """A source has errors. `file`, `line` and `message` are those of the first of `errors`."""

    def __init__(self, log: str, errors: Sequence[Diagnostic]) -> None:
        super().__init__(log, errors)
        self.log = log
        self.errors = tuple(errors)
        self.file = errors[0].file
        self.line = errors[0].line
        self.message = errors[0].message

    def __str__(self) -> str:
        return self.log.rstrip()


class CudaError(Error):
    """The device failed, or refused a call. `name` is CUDA's, such as "cudaErrorAssert"."""

    def __init__(self, name: str, description: str) -> None:
        super().__init__(name, description)
        self.name = name
        self.description = description

    def __str__(self) -> str:
        return f"{self.name}: {self.description}"


def error_from_log(log: str, source: str) -> CompileError:
    errors = [
        Diagnostic(file, int(line or 0), text) for file, line, text in _ERROR_LINE.findall(log)
    ]
    return CompileError(log, errors or [Diagnostic(source, 0, log.strip())])
