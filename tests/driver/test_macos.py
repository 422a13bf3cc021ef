"""What can be checked of the macOS build on any system."""

import re
import sys

import pytest

import harness

APPLE = "--target=arm64-apple-macos15"
WORKFLOW_SCRIPT = harness.ROOT / "scripts" / "macos_ci.sh"
PLATFORM_FILE = harness.ROOT / "src" / "runtime" / "support" / "platform.cpp"

NOT_ON_MACOS = re.compile(
    r"""
    \b(sched_[gs]etaffinity|pthread_(\w+_np|barrier_\w+|spin_\w+|mutex_timedlock)|sem_init
      |memfd_create|mremap|memalign|malloc_usable_size|pipe2|dup3|accept4|ppoll|prctl|gettid
      |getauxval|get_nprocs|sysinfo|secure_getenv|execvpe|eventfd|epoll_\w+|inotify_\w+
      |process_vm_\w+|posix_fallocate|clock_nanosleep|timer_create|dlinfo|dl_iterate_phdr)\(
    | \b(MAP_(POPULATE|HUGETLB|FIXED_NOREPLACE|STACK)|MADV_(HUGEPAGE|DONTFORK)|O_TMPFILE|O_PATH
      |SYS_futex|__linux__|__APPLE__)\b
    | <(linux/\w+|malloc|endian|byteswap|elf|link|bits/\w+)\.h> | "/(proc|sys)/
    """,
    re.VERBOSE,
)
NEWER_BASH_OR_GNU = re.compile(
    r"""
    \b(mapfile|readarray|coproc|nproc|realpath|readlink\ -f|sed\ -i|stat\ -c|grep\ -\w*P|wait\ -n
      |(declare|local)\ -\w*[Ang]|date\ -d)\b
    | \$\{\w+(,|\^|@[A-Z]|\[-1\]) | &>> | \|& | ;;& | \[\[\ -v\  | \bEPOCHSECONDS\b
    """,
    re.VERBOSE,
)


def matches(pattern, paths):
    assert paths
    return [
        f"{path}:{number}: {line}"
        for path in paths
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if pattern.search(line) and not line.lstrip().startswith(("//", "# "))
    ]


def test_only_the_platform_file_knows_the_system():
    paths = [path for folder in ["src", "examples"] for path in (harness.ROOT / folder).rglob("*")]
    sources = {path for path in paths if path.suffix in {".h", ".cpp", ".mm", ".cu", ".cuh"}}
    assert matches(NOT_ON_MACOS, [PLATFORM_FILE])
    # This one holds a directive for Apple's linker, which must be in the libraries themselves.
    sources.remove(harness.ROOT / "src/libs/common/status.cpp")
    assert matches(NOT_ON_MACOS, sources - {PLATFORM_FILE}) == []


def test_scripts_suit_bash_3_and_bsd_tools():
    scripts = [harness.ROOT / "dev"]
    for folder in ["scripts", "bench"]:
        scripts += (harness.ROOT / folder).glob("*.sh")
    assert matches(NEWER_BASH_OR_GNU, scripts) == []


def test_mach_o_object_needs_only_the_runtime_and_the_c_library(project, apple):
    project.write_program("a.cu")
    project.smeltcc("-c", "-O2", "a.cu", *apple)
    tools = project.clang.parent
    commands = project.run(tools / "llvm-objdump", "--macho", "--private-headers", "a.o").stdout
    assert set(re.findall(r"segname (\w+)", commands)) <= {"__TEXT", "__DATA", "__LD"}
    assert "sectname __mod_init_func" in commands
    assert b"kernel void smelt_kernel" in (project.folder / "a.o").read_bytes()

    needed = set(project.run(tools / "llvm-nm", "-uj", "a.o").stdout.split())
    (runtime,) = (harness.BUILD / "lib").glob("libsmelt.*")
    exports = project.run(tools / "llvm-nm", "-gUj", runtime).stdout.split()
    prefix = "" if sys.platform == "darwin" else "_"
    assert "___cudaRegisterFatBinary" in needed
    rest = needed - {prefix + name for name in exports}
    assert rest <= {"_atexit", "_printf", "___stack_chk_fail", "___stack_chk_guard"}


def test_what_linux_programs_take_for_granted(project, apple):
    project.write("a.cu", "#include <malloc.h>\n__global__ void k(uint, ushort, ulong) {}")
    assert project.smeltcc("-c", "a.cu", *apple).stderr == ""


def test_modules_are_off_since_they_empty_float_h_with_the_macos_27_sdk(project, apple):
    project.write(
        "a.cu", "#include <cfloat>\nstatic_assert(!__has_feature(modules) && FLT_MAX > 1);"
    )
    assert project.smeltcc("-c", "a.cu", "-std=c++20", *apple).stderr == ""


@pytest.mark.parametrize(
    ("variable", "flags", "expected"),
    [
        ("", [], "macosx"),
        ("named", [], "named"),
        ("{}/chosen", [], "chosen"),
        ("{}/chosen", ["-Xcompiler", "-isysroot,given"], "given"),
    ],
)
def test_sdk_comes_from_the_flags_or_sdkroot_or_xcrun(project, variable, flags, expected):
    for name in ["macosx", "named", "chosen", "given"]:
        project.write(f"{name}/usr/include/which.h", f"sdk_is_{name}\n")
    project.write_tool("xcrun", f'[ "$3" = --show-sdk-path ] && echo "{project.folder}/$2"')
    project.write("a.c", "#include <which.h>\n")
    env = {"SDKROOT": variable.format(project.folder)}
    assert f"sdk_is_{expected}" in project.smeltcc("-E", "a.c", APPLE, *flags, env=env).stdout


@pytest.fixture
def link(project):
    """link(*flags) returns what Apple's linker would be told."""
    project.write_tool("linker", 'echo "$@"; while [ "$1" != -o ]; do shift; done; : >"$2"')
    linker = f"--ld-path={project.folder.parent}/tools/linker"
    project.write("a.cpp", "int main() {}")
    return lambda *flags: project.smeltcc("a.cpp", APPLE, "-Xcompiler", linker, *flags).stdout


def test_libraries_and_run_paths(link):
    command = link("-shared", "-o", "liba.dylib", "-lcudart", "-lcuda", "-lrt", "-lstdc++", "-lm")
    assert re.findall(r" -l(\S+)", command) == ["smelt", "m", "c++", "System"]
    assert "install_name @rpath/liba.dylib " in command
    assert re.findall(r"-rpath (\S+)", command) == ["@loader_path", str(harness.BUILD / "lib")]
    assert "dtags" not in command


def test_openmp_comes_from_homebrew(project, link):
    project.write("brew/opt/libomp/include/only_in_libomp.h", "")
    project.write("b.cpp", "#include <only_in_libomp.h>")
    project.env["HOMEBREW_PREFIX"] = project.folder / "brew"
    words = link("b.cpp", "-lgomp").split()
    assert {"-lomp", f"-L{project.folder}/brew/opt/libomp/lib"} <= set(words)


# Like Xcode 26, it has no Metal compiler until that is downloaded. It rejects a shader by a name.
XCRUN = """
    [ "$1" = -sdk ] || exit 0
    [ -e downloaded ] || exit 1
    [ "$4" = --version ] && exit 0
    echo "$4" >>standards
    ! grep -q unwelcome "$7"
"""


@pytest.mark.skipif(sys.platform == "darwin", reason="the mock would hide the real xcrun")
@pytest.mark.parametrize(
    ("source", "status", "verdict"),
    [
        ("// flags: -DNAME=welcome\n__global__ void NAME() {}", 0, "accepted 1 of 1"),
        ("// flags: -DNAME=unwelcome\n__global__ void NAME() {}", 1, "accepted 0 of 1"),
        ("int main() {}", 1, "accepted 0 of 0"),
    ],
)
def test_workflow_compiles_each_shader(project, source, status, verdict):
    project.write_tool("xcrun", XCRUN)
    project.write_tool("xcodebuild", '[ "$2" = MetalToolchain ] && : >downloaded')
    command = [WORKFLOW_SCRIPT, "shaders", project.write("a.cu", source)]
    result = project.run(*command, env={"SHADER_FOLDER": "shaders"}, check=False)
    assert result.returncode == status
    assert verdict in result.stdout
    if "of 1" in verdict:
        assert (project.folder / "standards").read_text() == "-std=metal3.2\n"


def test_workflow_validates_on_metal(run_on):
    report = run_on("metal", WORKFLOW_SCRIPT, "selftest", "metal", "runtime/trap").stdout
    assert "MTL_DEBUG_LAYER=1\n" in report
    assert "1 of 1 cases passed" in report
