"""Builds a project that `smelt translate --language objc` wrote against the Metal stand-in, with
its own CMakeLists.txt, and runs it. Usage: run_objc_project.py DIR [ARGS]
"""

import os
import re
import sys
from pathlib import Path

from translated_runtime import CLANG, link_arguments, objc_flags, run


def cmake_words(words: list[str]) -> str:
    return " ".join(f"[=[{word}]=]" for word in words)


def build(project: Path) -> Path:
    folder = project / ".build" / "standin"
    headers = project / "Sources" / "SmeltRuntime" / "include"
    inputs = link_arguments(project)
    # These come before the program's own, so that Objective-C is ready for its static objects.
    objects = [word for word in inputs if word.endswith(".o")]
    libraries = [word for word in inputs if word not in objects]
    depends = ";".join(objects)
    # The project builds the runtime only if nothing has made that target.
    prelude = folder / "runtime.cmake"
    prelude.write_text(
        "add_library(SmeltRuntime INTERFACE)\n"
        f"target_include_directories(SmeltRuntime INTERFACE {cmake_words([str(headers)])})\n"
        f"target_compile_options(SmeltRuntime INTERFACE {cmake_words(objc_flags())})\n"
        f"target_link_options(SmeltRuntime INTERFACE {cmake_words(objects)})\n"
        f"set_target_properties(SmeltRuntime PROPERTIES INTERFACE_LINK_DEPENDS [=[{depends}]=])\n"
        f"target_link_libraries(SmeltRuntime INTERFACE {cmake_words(libraries)})\n"
    )
    settings: dict[str, object] = {"PROJECT_INCLUDE": prelude}
    for language, compiler in {"C": CLANG.removesuffix("++"), "CXX": CLANG}.items():
        settings[f"{language}_COMPILER"] = compiler
        settings[f"{language}_COMPILER_FORCED"] = "ON"  # Saves trying it out.
        settings[f"{language}_FLAGS_RELEASE"] = "-O2"
    options = [f"-DCMAKE_{name}={value}" for name, value in settings.items()]
    run("cmake", "-S", project, "-B", folder, "-G", "Ninja", *options)
    run("cmake", "--build", folder)
    program = re.search(r"add_executable\((\w+)", (project / "CMakeLists.txt").read_text())
    if not program:
        sys.exit(f"dev: {project} builds, but it is a library and has nothing to run")
    return folder / program[1]


if __name__ == "__main__":
    executable = build(Path(sys.argv[1]).resolve())
    os.execv(executable, [str(executable), *sys.argv[2:]])
