"""The SPIR-V for MoltenVK: what it asks of a device, and what its MSL computes on the stand-in.

The core cases are run. If $SPIRV_CROSS names a translator, all cases are, and none may be skipped.
"""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

import harness
from moltenvk import spirv_cross

HERE = Path(__file__).parent
SHIM = harness.BUILD / "tests" / "moltenvk" / "libtranslate_on_load.so"
IS_THOROUGH = "SPIRV_CROSS" in os.environ

# What even Debian 12's SPIRV-Cross translates.
NEVER_SKIPPED = {"moltenvk/hazards"} | {
    f"core/{name}" for name in ["barrier", "control", "fpmath", "generic", "params", "warp"]
}

CAPABILITIES_OF_MOLTENVK = {
    "Shader",
    "Int8",
    "Int16",
    "Int64",
    "StorageBuffer8BitAccess",
    "StorageBuffer16BitAccess",
    "PhysicalStorageBufferAddresses",
    "GroupNonUniform",
    "GroupNonUniformArithmetic",
    "GroupNonUniformShuffle",
}


def name_of(source):
    return f"{source.parent.name}/{source.stem}"


def cases():
    pattern = "*/*.expected" if IS_THOROUGH else "core/*.expected"
    for expected in [HERE / "hazards.expected", *sorted((HERE.parent / "cases").glob(pattern))]:
        name = name_of(expected)
        mark = pytest.mark.xdist_group(f"moltenvk-{name}")
        yield pytest.param(expected.with_suffix(".cu"), id=name, marks=mark)


@pytest.fixture(scope="module", params=list(cases()))
def source(request):
    return request.param


@pytest.fixture(scope="module")
def program(source, smeltcc, tmp_path_factory):
    folder = tmp_path_factory.mktemp(source.stem)
    flags = ["-std=c++17", "-O3", "--keep", "--keep-dir", folder, *harness.extra_flags(source)]
    smeltcc(source, *flags, "-o", folder / source.stem, cwd=source.parent)
    return folder / source.stem


def test_each_kernel_has_a_form_within_what_moltenvk_has(source, program):
    if "__global__" not in source.read_text():
        pytest.skip("the case has no kernel")
    harness.validate_spirv(program.parent)
    kernels, served = set(), set()
    for module in program.parent.glob("*.spv"):
        kernel = Path(module.stem).stem
        kernels.add(kernel)
        text = spirv_cross.disassemble(module)
        if "PhysicalStorageBuffer64 GLSL450" in text:
            served.add(kernel)
            assert set(re.findall(r"OpCapability (\w+)", text)) <= CAPABILITIES_OF_MOLTENVK, module
            assert "OpExtension" not in text, module
    assert served == kernels


def test_output_on_the_stand_in(source, program, run_on, tmp_path):
    if not spirv_cross.find():
        harness.unavailable("spirv-cross is not installed")
    settings = {
        "TRANSLATE": shlex.join([sys.executable, spirv_cross.__file__]),
        "TRANSLATED": tmp_path,
    }
    result = run_on("metal", "env", f"LD_PRELOAD={SHIM}", program, env=settings, check=False)
    may_skip = not IS_THOROUGH and name_of(source) not in NEVER_SKIPPED
    if result.returncode == spirv_cross.MISTRANSLATED and may_skip:
        pytest.skip(result.stderr.strip())
    assert result.returncode == 0, result.stderr
    assert result.stdout == source.with_suffix(".expected").read_bytes().decode(), result.stderr

    shaders = [path.read_text() for path in tmp_path.glob("*.metal")]
    assert shaders or "__global__" not in source.read_text()
    assert not any("optnone" in shader for shader in shaders)
