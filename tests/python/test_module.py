"""The module cuda_to_metal_mps, as the checkout builds it."""

import pickle
import re
import sys
import textwrap
from pathlib import Path

import pytest

import cuda_to_metal_mps as cuda
import harness

KERNEL = "__global__ void fill(int* out) { *out = VALUE; }\n"
PROGRAM = KERNEL + "int main() { int* p; cudaMalloc(&p, 4); fill<<<1, 1>>>(p); }\n"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return {"SMELT_CACHE_DIR": tmp_path_factory.mktemp("cache")}


@pytest.fixture
def python(cache, tmp_path):
    """Runs a script on the CPU, in a process of its own: a device's failure lasts."""

    def run(script):
        env = cache | {"SMELT_BACKEND": "cpu"}
        return harness.run(sys.executable, "-c", script, cwd=tmp_path, env=env).stdout

    return run


@pytest.fixture
def script(python):
    prelude = "import cuda_to_metal_mps as cuda, numpy as np, pytest\n"
    return lambda text: python(prelude + textwrap.dedent(text))


def test_launches(backend, cache):
    tests = Path(__file__).with_name("launches.py")
    harness.run_on(backend, sys.executable, "-m", "pytest", "--capture=sys", tests, env=cache)


def test_templates_are_compiled_on_demand_and_headers_are_watched(script):
    script("""
        import pathlib
        source = '#include "n.h"\\ntemplate <class T> __global__ void set(T* p) { *p = N; }'
        for text, expected in [("#define N 1", 1), ("#define N 2", 2)]:
            pathlib.Path("n.h").write_text(text)
            out = np.zeros(1, np.int64)
            cuda.compile(source)["set<long>"](1, 1, (out,))
            assert out[0] == expected

        source = "__device__ int n; template <int N> __global__ void add() { n += N; }"
        with pytest.raises(cuda.Error, match="name_expressions"):
            cuda.compile(source)["add<1>"]
    """)


def test_a_compile_error_has_its_place(tmp_path, monkeypatch):
    monkeypatch.setenv("SMELT_CACHE_DIR", str(tmp_path))
    with pytest.raises(cuda.CompileError) as caught:
        cuda.compile('#include "a.h"\n' + KERNEL, name="k.cu", headers={"a.h": "\n\nint x = ;"})
    error = pickle.loads(pickle.dumps(caught.value))
    assert (Path(error.file).name, error.line, error.message) == ("a.h", 3, "expected expression")
    assert error.errors[1] == cuda.Diagnostic("k.cu", 2, "use of undeclared identifier 'VALUE'")
    with pytest.raises(cuda.Error, match="--no-such-option"):
        cuda.compile("", options=["--no-such-option"])


def test_waiting_releases_the_gil_and_can_be_interrupted(script):
    script("""
        import os, signal, sys, threading
        module = cuda.compile('''
            __global__ void spin(size_t flag) { while (*(volatile int*)flag == 0); }
            __global__ void fail(int*) { assert(false); }
        ''')
        flag = cuda.zeros(1, np.int32)
        view = np.from_dlpack(flag)
        module.spin(1, 1, (flag.ptr,))
        fail = module.fail
        sys.setswitchinterval(1000)  # So another thread runs only if the wait lets it.

        def fill_the_queue():
            while True:
                fail(1, 1, (None,))

        def interrupt(gate):
            with gate:
                os.kill(os.getpid(), signal.SIGINT)

        with_numpy = lambda: fail(1, 1, (np.zeros(1, np.int32),))
        for wait in [cuda.synchronize, flag.get, with_numpy, fill_the_queue]:
            gate = threading.Lock()
            gate.acquire()
            threading.Thread(target=interrupt, args=[gate]).start()
            with pytest.raises(KeyboardInterrupt):
                gate.release()
                wait()

        view[0] = 1
        with pytest.raises(cuda.CudaError, match="cudaErrorAssert"):
            cuda.synchronize()
    """)


def test_translate(tmp_path):
    (tmp_path / "app.cu").write_text(PROGRAM)
    config = {"defines": {"VALUE": 7}, "renames": {"fill": "flood"}}
    report = cuda.translate(tmp_path / "app.cu", tmp_path / "out", language="objc", config=config)
    assert report.ok
    assert any(
        (each.file, each.line, each.kind, each.subject) == ("app.cu", 1, "mapped", "fill")
        for each in report.findings
    )
    assert any("flood" in path.read_text() for path in (tmp_path / "out").rglob("*.metal"))


def test_check(tmp_path):
    (tmp_path / "app.cu").write_text(PROGRAM)
    report = cuda.check(tmp_path)
    assert not report.ok
    assert re.match(r"app\.cu:1: error: .*'VALUE'", str(report.errors[0]))


def test_wrong_requests(tmp_path):
    with pytest.raises(cuda.Error, match="does not exist"):
        cuda.check(tmp_path / "absent.cu")
    with pytest.raises(cuda.Error, match=r"^config: unknown key 'define'; did you mean"):
        cuda.check(tmp_path, {"define": []})
    with pytest.raises(ValueError, match="rust"):
        cuda.translate(tmp_path, tmp_path / "out", language="rust")


def test_to_msl():
    text = cuda.to_msl(KERNEL, {"defines": ["VALUE=7"]})
    assert re.search(r"kernel void fill\(", text)
    assert '#include "' not in text
    with pytest.raises(cuda.CompileError) as caught:
        cuda.to_msl("\n" + KERNEL)
    assert (caught.value.file, caught.value.line) == ("source.cu", 2)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_print_what_they_say(python, page):
    """A page's blocks run as one script. A comment after a `print` is its output."""
    text = (harness.ROOT / page).read_text()
    code = "".join(re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    expected = re.findall(r"print\(.*\)  # (.*)", code)
    assert expected
    assert python(code).splitlines() == expected


def test_the_readmes_commands(tmp_path, cache):
    commands = re.findall(r"^build/bin/.*", (harness.ROOT / "README.md").read_text(), re.MULTILINE)
    assert commands
    (tmp_path / "build").symlink_to(harness.BUILD)
    (tmp_path / "app.cu").write_text(PROGRAM.replace("VALUE", "1"))
    (tmp_path / "main.cpp").write_text("int helper() { return 0; }\n")
    harness.run("sh", "-ec", "\n".join(commands), cwd=tmp_path, env=cache)
