"""Builds a translated project's copy of the runtime against the Metal stand-in.

A source that is the checkout's own, among headers that are too, is not compiled again: the object
that `./dev build` made of it is taken. ccache keeps the others by their content.
"""

import functools
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
SOURCES = ROOT / "src"
STANDIN_RUNTIME = "metal_standin/libsmelt.so"


def run(*command: object, cwd: Path | None = None) -> str:
    """Returns a tool's output. Its warnings are shown only if it fails."""
    words = [str(word) for word in command]
    result = subprocess.run(words, cwd=cwd, capture_output=True, check=False)
    if result.returncode != 0:
        sys.exit((result.stdout + result.stderr).decode(errors="replace"))
    return result.stdout.decode(errors="replace")


@functools.cache
def commands() -> dict[Path, list[str]]:
    """How the build compiles each source file."""
    if not (BUILD / STANDIN_RUNTIME).exists():
        sys.exit("dev: the Metal stand-in is not built; ./dev build builds it")
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    return {
        Path(entry["file"]): shlex.split(entry["command"])
        for entry in reversed(entries)
        if Path(entry["file"]).is_relative_to(SOURCES)
    }


def backend_command() -> list[str]:
    return commands()[SOURCES / "runtime" / "backend" / "metal" / "device.mm"]


CLANG = backend_command()[0]


def objc_flags() -> list[str]:
    """What lets Objective-C++ use Metal."""
    words = " ".join(map(shlex.quote, backend_command())).replace("-isystem ", "-isystem")
    wanted = ("-isystem", "-idirafter", "-fblocks", "-fobjc", "-fconstant-string")
    return [word for word in shlex.split(words) if word.startswith(wanted)]


def standin_inputs() -> list[str]:
    """What the stand-in's libsmelt is linked from, less everything that comes from src."""
    words = shlex.split(run("ninja", "-C", BUILD, "-t", "commands", "-s", STANDIN_RUNTIME))
    inputs = words[words.index(STANDIN_RUNTIME) + 1 : -2]
    return [
        word if word.startswith("-") else str(BUILD / word)
        for word in inputs
        if not word.startswith("src/") and "/__/src/" not in word
    ]


def is_ours(path: Path, original: Path) -> bool:
    return original.is_file() and original.read_bytes() == path.read_bytes()


def has_our_headers(runtime: Path) -> bool:
    homes = [SOURCES, ROOT, SOURCES / "translate" / "support"]
    return all(
        any(is_ours(header, home / header.relative_to(runtime)) for home in homes)
        for header in runtime.rglob("*")
        if header.suffix in {".h", ".def", ".inc"}
        and not header.is_relative_to(runtime / "libraries")
    )


def built_object(source: Path) -> Path | None:
    command = commands().get(source)
    found = BUILD / command[command.index("-o") + 1] if command else None
    is_fresh = found and found.exists() and found.stat().st_mtime >= source.stat().st_mtime
    return found if is_fresh else None


def link_arguments(project: Path) -> list[str]:
    """The runtime's objects, the stand-in's, and the libraries that they need. Objects must be
    linked ahead of the program's own, whose static constructors may use Metal."""
    runtime = project / "Sources" / "SmeltRuntime"
    may_reuse = has_our_headers(runtime)

    def build(source: Path) -> str:
        name = source.relative_to(runtime)
        if (
            may_reuse
            and is_ours(source, SOURCES / name)
            and (found := built_object(SOURCES / name))
        ):
            return str(found)
        result = project / ".build" / "standin" / "runtime" / f"{name}.o"
        result.parent.mkdir(parents=True, exist_ok=True)
        flags = ["-std=gnu++20", "-O1", "-fPIC", "-I.", "-Iinclude", *objc_flags()]
        run("ccache", CLANG, *flags, "-c", name, "-o", result, cwd=runtime)
        return str(result)

    sources = sorted(path for path in runtime.rglob("*") if path.suffix in {".cpp", ".mm"})
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [*pool.map(build, sources), *standin_inputs()]
