"""The toolkit that pip installs, and its commands. `python -m smelt_toolkit` prints its folder.

A build runs smeltcc for every file, so this package imports neither NumPy nor the compiler.
"""

import os
import signal
import sys

_HERE = os.path.dirname(os.path.abspath(__file__))
_CHECKOUT_BUILD = os.path.normpath(os.path.join(_HERE, "..", "..", "build"))

ROOT = _HERE if os.path.isdir(os.path.join(_HERE, "bin")) else _CHECKOUT_BUILD
"""The folder that has bin, include and lib."""

__path__.append(os.path.join(ROOT, "lib"))  # For _native.


def problem() -> str | None:
    """Why the toolkit cannot run, with the cure."""
    try:
        with open(os.path.join(ROOT, "share", "smelt", "needs.txt"), encoding="utf-8") as needs:
            clang, command = needs.read().splitlines()
    except FileNotFoundError:
        return f"Smelt's Python module is not built in {ROOT}; run ./dev build, or pip install ."
    if os.path.exists(clang):
        return None
    return f"Smelt needs LLVM 22, and {clang} is missing. This installs it:\n  {command}"


def _become(name: str) -> None:
    if reason := problem():
        sys.exit(f"{name}: error: {reason}")
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(ROOT, "bin", name)
    os.execv(program, [program, *sys.argv[1:]])


def smelt() -> None:
    _become("smelt")


def smeltcc() -> None:
    _become("smeltcc")
