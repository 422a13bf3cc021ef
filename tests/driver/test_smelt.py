"""`smelt run` and `smelt devices`."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import harness

PRINTS_VALUE = """
    #include <stdio.h>
    #include <value.h>
    int main() { printf("%d", VALUE); }
"""


def run(project, *args):
    """What the program prints, and whether it had to be compiled."""
    result = project.smelt("run", "-v", *args)
    return result.stdout, "#$ compile" in result.stderr


def test_run_compiles_once(project):
    project.write_program("a.cu")
    assert run(project, "a.cu") == ("42", True)
    assert run(project, "a.cu") == ("42", False)
    assert project.files() == {"a.cu"}


def test_run_passes_arguments_and_status(project):
    project.write(
        "a.cpp",
        """
        #include <stdio.h>
        int main(int count, char** words) {
          for (int i = 1; i < count; ++i) printf("[%s]", words[i]);
          return 7;
        }
        """,
    )
    result = project.smelt("run", "-O2", "a.cpp", "--", "--help", "a b", "", "--", check=False)
    assert (result.stdout, result.returncode) == ("[--help][a b][][--]", 7)


def test_run_notices_changes(project):
    project.write("a.cpp", PRINTS_VALUE)
    command = ["a.cpp", "-Ifirst", "-Isecond"]
    project.write("second/value.h", "#define VALUE 1\n")
    assert run(project, *command) == ("1", True)
    project.write("second/value.h", "#define VALUE 2\n")
    assert run(project, *command) == ("2", True)
    project.write("first/value.h", "#ifndef VALUE\n#define VALUE 3\n#endif\n")
    assert run(project, *command) == ("3", True)
    assert run(project, *command, "-DVALUE=4") == ("4", True)
    assert run(project, *command) == ("3", False)


def test_run_notices_a_new_library(project):
    project.write("a.cpp", PRINTS_VALUE)
    project.write("value.h", "extern int VALUE;\n")
    for value in "12":
        project.write("value.cpp", f"int VALUE = {value};\n")
        project.smeltcc("-lib", "value.cpp", "-o", "libvalue.a")
        assert run(project, "a.cpp", "-I.", "-L.", "-lvalue") == (value, True)


def test_run_never_falls_back_on_the_old_program(project):
    project.write("a.cpp", PRINTS_VALUE)
    project.write("value.h", "#define VALUE 1\n")
    assert run(project, "a.cpp", "-I.") == ("1", True)
    project.write("value.h", "#error broken\n")
    for _ in range(2):
        result = project.smelt("run", "-v", "a.cpp", "-I.", check=False)
        assert (result.stdout, result.returncode) == ("", 1)


def test_runs_at_the_same_time_share_one_build(project):
    project.write_program("a.cu")
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: run(project, "a.cu"), range(3)))
    assert sorted(results) == [("42", False), ("42", False), ("42", True)]


@pytest.mark.parametrize(
    ("words", "message"),
    [("run", "no input files"), ("run a.cu", "no such file"), ("run -c a.cu", "use smeltcc")],
)
def test_mistakes(project, words, message):
    result = project.smelt(*words.split(), check=False)
    assert result.returncode == 1
    assert message in result.stderr


def test_devices_lists_the_default_first(backend, run_on):
    lines = run_on(backend, harness.BUILD / "bin" / "smelt", "devices").stdout.splitlines()
    assert lines[0].split()[0] == backend
    assert [line for line in lines if line.endswith("(default)")] == lines[:1]
    assert any(line.startswith("cpu ") for line in lines)


def test_devices_fails_for_a_missing_backend(project):
    result = project.smelt("devices", env={"SMELT_BACKEND": "abacus"}, check=False)
    assert result.returncode == 1
    assert "SMELT_BACKEND" in result.stderr


def test_run_takes_the_fp64_mode(project):
    project.write_program("a.cu")
    assert run(project, "--fp64=fast", "a.cu") == ("42", True)
    assert run(project, "--fp64=float", "a.cu") == ("42", True)


def test_capture_records_the_kernel_on_metal(project, run_on):
    source = project.write_program("a.cu")
    trace = project.folder / "run.gputrace"
    command = [harness.BUILD / "bin" / "smelt", "run", "--capture", trace, source]
    assert run_on("metal", *command, env=project.env).stdout == "42"
    parts = [path for path in [trace, *trace.rglob("*")] if path.is_file()]
    assert any(b"fill" in path.read_bytes() for path in parts)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--capture old.gputrace a.cu", "'old.gputrace' exists"),
        ("--capture=link.gputrace a.cu", "'link.gputrace' exists"),
        ("--capture a.cu a.cu", "ends in .gputrace"),
        ("--capture nowhere/new.gputrace a.cu", "does not exist"),
        ("a.cu --capture", "needs a value"),
        ("a.cu --capture new.gputrace", "only Metal, but the program would run on cpu"),
    ],
)
def test_capture_that_cannot_be_made(project, words, message):
    project.write_program("a.cu")
    old = project.write("old.gputrace", "precious")
    (project.folder / "link.gputrace").symlink_to("absent")
    before = project.files()
    result = project.smelt("run", *words.split(), check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert (project.files(), old.read_text()) == (before, "precious")
