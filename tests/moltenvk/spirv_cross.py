"""Translates a SPIR-V module as MoltenVK does, and fits the MSL to the Metal backend's conventions.

`python spirv_cross.py NAME.spv` writes NAME.metal. It uses $SPIRV_CROSS, or `spirv-cross` on PATH.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

MISTRANSLATED = 77

# MoltenVK's for a compute pipeline on macOS 15 with an Apple GPU, less those about textures and
# descriptor sets, which no module has.
OPTIONS = ["--msl", "--msl-version", "30200", "--msl-fixed-subgroup-size", "32"]

SHARED_ARRAY = re.compile(
    r"^    threadgroup (?:spvUnsafeArray<(\w+), \w+> (\w+)|(\w+) (\w+)\[\w+\]);\n", re.M
)
SHARED_BYTES = """\
constant uint smelt_shared_bytes [[function_constant(4)]];
#define SPIRV_CROSS_CONSTANT_ID_4 smelt_shared_bytes
"""


def find():
    return shutil.which(os.environ.get("SPIRV_CROSS", "spirv-cross"))


def disassemble(module):
    return subprocess.check_output(["spirv-dis", module], text=True)


def mistranslation(spirv, result):
    """The fault of a SPIRV-Cross from before MoltenVK 1.4 that `result` shows, if any."""
    msl = result.stdout
    if "No backing variable for atomic operation" in result.stderr:
        return "refuses an atomic on a buffer address"
    if re.search(r"\((thread|constant)? atomic_\w+\*\)", msl):
        return "puts an atomic on a buffer address in the wrong address space"
    if msl and "OpMemoryBarrier" in spirv and "atomic_thread_fence" not in msl:
        return "turns a fence into a barrier"
    return None


def fit_to_backend(msl):
    """Names the entry point, and turns the array whose size MoltenVK sets into an argument."""
    parameters = re.search(r"kernel void main0\((.*)\)\n", msl)
    declared = [parameters[1]] if parameters[1] else []
    if shared := SHARED_ARRAY.search(msl):
        element, name = filter(None, shared.groups())
        declared.append(f"threadgroup {element}* {name} [[threadgroup(0)]]")
        msl = msl.replace(shared[0], "")
    if "SPIRV_CROSS_CONSTANT_ID_4" in msl:
        msl = msl.replace("using namespace metal;\n", "using namespace metal;\n" + SHARED_BYTES)
    return msl.replace(parameters[0], f"kernel void smelt_kernel({', '.join(declared)})\n")


def main(module):
    result = subprocess.run([find(), *OPTIONS, module], check=False, capture_output=True, text=True)
    if fault := mistranslation(disassemble(module), result):
        print(f"{find()} {fault}", file=sys.stderr)
        sys.exit(MISTRANSLATED)
    if result.returncode != 0:
        sys.exit(f"{find()} failed on {module}: {result.stderr}")
    module.with_suffix(".metal").write_text(fit_to_backend(result.stdout))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
