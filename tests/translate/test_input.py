"""What `smelt translate` and `smelt check` make of their input, good and bad."""

import codecs
import json

import pytest
from translating import SMELT, files_of, report_of, run_translated, translate

import harness

GOOD = """// Café.
#include "factor.h"
__global__ void scale(int* x) { *x *= FACTOR; }  // Déjà vu.
"""
FACTOR = "// ±2\n#define FACTOR \\\n  2\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def check(*args):
    return harness.run(SMELT, "check", *args, check=False)


def test_the_bytes_depend_on_neither_encoding_nor_path(tmp_path):
    clean = write(tmp_path / "clean" / "app", {"a.cu": GOOD, "factor.h": FACTOR})
    translate(clean, tmp_path / "expected")
    variants = [
        (GOOD.replace("\n", "\r\n").encode("utf-16"), FACTOR.encode("latin-1")),
        (GOOD.encode("latin-1"), codecs.BOM_UTF8 + FACTOR.replace("\n", "\r\n").encode()),
    ]
    for index, (source, header) in enumerate(variants):
        folder = write(tmp_path / f"été {index}" / "app", {"a.cu": source, "factor.h": header})
        translate(folder, tmp_path / f"résultat {index}")
        assert files_of(tmp_path / f"résultat {index}") == files_of(tmp_path / "expected")


def test_what_only_nvcc_takes_is_translated_too(tmp_path):
    source = "template <class T> __global__ void clear(T* x) { *x = 0; }\n"
    write(tmp_path, {"a.cu": source + "template void clear<int>(int*);\n"})
    result = check(tmp_path / "a.cu")
    assert result.returncode == 0, result.stdout + result.stderr


def test_odd_names_and_latin_1_strings_reach_the_program(tmp_path):
    main = '#include <stdio.h>\nint main(void) { printf("%zu \\"\\\\", sizeof "é"); }\n'
    write(tmp_path, {"class/déjà (vu).c": main.encode("latin-1")})
    translate(tmp_path / "class", tmp_path / "the project")
    assert run_translated(tmp_path / "the project") == '2 "\\'


def test_a_broken_file_is_reported_and_the_others_are_translated(tmp_path):
    files = {"a.cu": GOOD, "factor.h": FACTOR, "broken.cpp": "\nint f() { return missing; }\n"}
    result = translate(write(tmp_path / "app", files), tmp_path / "out", check=False)
    assert result.returncode == 1
    assert result.stderr == "broken.cpp:2: error: use of undeclared identifier 'missing'\n"
    assert "| broken.cpp:2 |" in report_of(tmp_path / "out")
    assert (tmp_path / "out/Sources/App/Shaders/a.metal").exists()


def test_edits_are_kept_unless_forced(tmp_path):
    source = write(tmp_path / "app", {"a.c": "int a;\n", "b.c": "int b;\n", "c.c": "int c;\n"})
    project = tmp_path / "out"
    host = project / "Sources" / "App" / "Host"
    translate(source, project)
    write(source, {"a.c": "int newA;\n"})
    translate(source, project)
    assert (host / "a.c").read_text() == "int newA;\n"

    write(host, {"a.c": "int mine;\n", "b.c": "int mineToo;\n"})
    for name in ("b.c", "c.c"):
        (source / name).unlink()
    before = files_of(project)
    result = translate(source, project, check=False)
    assert result.returncode == 1
    assert result.stderr.endswith("--force overwrites them:\n  Sources/App/Host/a.c\n")
    assert files_of(project) == before

    translate(source, project, "--force")
    assert (host / "a.c").read_text() == "int newA;\n"
    assert (host / "b.c").read_text() == "int mineToo;\n"
    assert not (host / "c.c").exists()


def test_a_file_that_smelt_never_wrote_is_kept(tmp_path):
    write(tmp_path, {"a.c": "int a;\n", "out/README.md": "Mine."})
    assert translate(tmp_path / "a.c", tmp_path / "out", check=False).returncode == 1
    assert files_of(tmp_path / "out") == {"README.md": b"Mine."}


def test_the_config_takes_effect(tmp_path):
    config = """
        module = "Chosen"
        include_paths = ["elsewhere"]
        defines = ["OFFSET=3"]
        exclude = ["old"]
        instantiations = ["fill<short>"]
        fp64 = "float"
        [renames]
        fill = "paint"
    """
    kernel = (
        "#include <factor.h>\n"
        "template <class T> __global__ void fill(T* x) { *x = FACTOR + OFFSET + *x / 3.1; }\n"
    )
    files = {
        "app/a.cu": kernel,
        "app/old/b.cu": "?",
        "elsewhere/factor.h": FACTOR,
        "s.toml": config,
    }
    write(tmp_path, files)
    translate(tmp_path / "app", tmp_path / "out", "--config", tmp_path / "s.toml")
    written = files_of(tmp_path / "out" / "Sources" / "Chosen")
    assert b'host_name("paint_short")' in written["Shaders/a.metal"]
    assert b"#define OFFSET 3" in written["Host/a.mm"]
    assert written["Host/external/elsewhere/factor.h"] == FACTOR.encode()
    assert "floats approximate it" in report_of(tmp_path / "out")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            "\ninclude_path = []",
            "s.toml:2: unknown key 'include_path'; did you mean 'include_paths'?",
        ),
        ("defnies = []", "did you mean 'defines'?"),
        ('fp64 = "flaot"', "one of exact, fast, float; did you mean 'float'?"),
        ('exclude = "a.cu"', "'exclude' takes a list"),
        ('module = "my app"', "letters, digits and underscores"),
        ("module = ", "s.toml:1: "),
        pytest.param("\n" + "a." * 200_000, "s.toml:2: the file has more than 8192", id="dots"),
        pytest.param("flags = " + "[" * 9999, "s.toml:1: Error while parsing", id="brackets"),
        pytest.param(f"include_paths = ['{'x' * 5000}']", "s.toml:1: 'include_paths'", id="path"),
        ('renames = { f = "g" }', "there is no kernel 'f' to rename"),
        ('instantiations = ["f<int>"]', "no file defines a kernel template 'f'"),
    ],
)
def test_a_wrong_config_is_refused(config, message, tmp_path):
    write(tmp_path, {"a.c": "int a;\n", "s.toml": config})
    options = ["--config", tmp_path / "s.toml"]
    result = translate(tmp_path / "a.c", tmp_path / "out", *options, check=False)
    assert (result.returncode, message in result.stderr) == (1, True), result.stderr
    assert not (tmp_path / "out").exists()


def test_wrong_paths_are_refused(tmp_path):
    write(tmp_path, {"app/a.c": "int a;\n", "empty/notes.txt": "", "file": ""})
    for source, project, message in [
        ("absent", "out", "does not exist"),
        ("empty", "out", "holds no source"),
        ("app", "app", "must not be the input's own folder"),
        ("app", "file", "is not a folder"),
    ]:
        result = translate(tmp_path / source, tmp_path / project, check=False)
        assert (result.returncode, message in result.stderr) == (1, True), result.stderr


def test_compile_commands_decide_the_files_and_their_flags(tmp_path):
    commands = [
        {"directory": ".", "file": "../a.cu", "command": "nvcc --options-file i.rsp -c ../a.cu"},
        {"directory": ".", "file": "../b.c", "arguments": ["gcc", "-DPAIR=1,2", "-march=x", "-c"]},
    ]
    files = {
        "a.cu": GOOD,
        "b.c": "int pair[2] = {PAIR};\n",
        "right/factor.h": FACTOR,
        "also/factor.h": "#error Not this one.\n",
        "unlisted.cu": "?",
        "build/i.rsp": "-I../right",
        "build/compile_commands.json": json.dumps(commands),
    }
    result = translate(write(tmp_path / "app", files), tmp_path / "out")
    assert "unlisted.cu: left out" in result.stderr
    written = files_of(tmp_path / "out" / "Sources" / "App" / "Host")
    assert b'#include "right/factor.h"' in written["a.mm"]
    assert written["b.c"].startswith(b"#define PAIR 1,2\n")


def test_each_main_gets_a_project_with_the_files_it_needs(tmp_path):
    files = {
        "one/main.c": "int f(void);\nint main(void) { return f(); }\n",
        "two.c": "int main(void) { return 0; }\n",
        "f.c": "int f(void) { return 0; }\n",
    }
    translate(write(tmp_path / "app", files), tmp_path / "out")
    assert {path for path in files_of(tmp_path / "out") if path.endswith(".c")} == {
        "One/Sources/One/Host/one/main.c",
        "One/Sources/One/Host/f.c",
        "Two/Sources/Two/Host/two.c",
    }


SLOW = """#include <cublas_v2.h>
__global__ void slow(double* x, unsigned long long* n) {
  __shared__ volatile float tile[10000];
  *x = *x * tile[*n];
  atomicAdd(n, 1ULL);
}
void run(cublasHandle_t handle, float* a, cudaIpcMemHandle_t* shared) {
  slow<<<1, 1, 40000>>>(nullptr, nullptr);
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, a, a, 1, a, 1, a, a, 1);
  cudaIpcGetMemHandle(shared, a);
}
"""
UNPORTABLE = """__global__ void one() { asm volatile("frobnicate;"); }
__global__ void two() { asm volatile("wibble;"); }
"""


def test_check_lists_each_line_and_writes_nothing(tmp_path):
    write(tmp_path, {"slow.cu": SLOW, "unportable.cu": UNPORTABLE})
    before = files_of(tmp_path)
    result = check(tmp_path, "--json")
    assert result.returncode == 1
    assert files_of(tmp_path) == before
    findings = json.loads(result.stdout)["findings"]
    assert [(each["file"], each["line"], each["kind"], each["subject"]) for each in findings] == [
        ("slow.cu", 2, "slow", "slow"),
        ("slow.cu", 2, "emulated", "slow"),
        ("slow.cu", 4, "slow", "double"),
        ("slow.cu", 5, "slow", "64-bit atomic"),
        ("slow.cu", 8, "slow", "launch"),
        ("slow.cu", 9, "mapped", "cublasSgemm_v2"),
        ("slow.cu", 10, "unsupported", "cudaIpcGetMemHandle"),
        ("unportable.cu", 1, "error", ""),
        ("unportable.cu", 2, "error", ""),
    ]


REGIONS = """void work(int* x) {
#pragma omp parallel
#pragma omp single
#pragma omp task
  ++*x;
#pragma omp taskloop
  for (int i = 0; i < 4; ++i) x[i] = i;
}
"""


def findings_of(result):
    findings = json.loads(result.stdout)["findings"]
    return [(each["line"], each["kind"], each["subject"]) for each in findings]


def test_check_says_what_becomes_of_openmp(tmp_path):
    write(tmp_path, {"a.c": REGIONS})
    result = check(tmp_path, "--json")
    assert result.returncode == 1
    assert findings_of(result) == [
        (2, "emulated", "OpenMP"),
        (4, "slow", "OpenMP"),
        (6, "error", "OpenMP"),
        (6, "slow", "OpenMP"),
    ]


@pytest.mark.parametrize("flag", ["-O2", "-fopenmp"])
def test_compile_commands_decide_whether_pragmas_count(flag, tmp_path):
    commands = [{"directory": ".", "file": "a.c", "command": f"cc {flag} -c a.c"}]
    write(tmp_path, {"a.c": REGIONS, "compile_commands.json": json.dumps(commands)})
    assert ("OpenMP" in check(tmp_path).stdout) == (flag == "-fopenmp")


def test_kernels_that_are_not_in_the_input_are_reported(tmp_path):
    source = """#include <cuda.h>
        #include <nvrtc.h>
        void load(CUmodule* module) { cuModuleLoad(module, "elsewhere.ptx"); }
        void build(nvrtcProgram program) { nvrtcCompileProgram(program, 0, 0); }
    """
    result = check(write(tmp_path, {"a.c": source}), "--json")
    assert result.returncode == 1
    assert findings_of(result) == [
        (3, "unsupported", "cuModuleLoad"),
        (4, "error", "nvrtcCompileProgram"),
    ]


def test_check_passes_what_is_only_slow(tmp_path):
    write(tmp_path, {"a.cu": "__device__ double x;\n__global__ void k() { x *= x; }\n"})
    result = check(tmp_path / "a.cu")
    assert result.returncode == 0
    assert "a.cu:2: slow: double: an Apple GPU has no double" in result.stdout
