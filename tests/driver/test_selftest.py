"""`smelt selftest`."""

import pytest

import harness

SMELT = harness.BUILD / "bin" / "smelt"

# Each is the body of a main that must print "1\n2\n".
CASES = {
    "good/flags": 'printf("%d\\n%d\\n", ONE, TWO);',
    "bad/output": 'printf("1\\n\\x01\\n3\\n"); fprintf(stderr, "in %s/a.h\\n", getenv("HOME"));',
    "bad/status": 'printf("1\\n2\\n"); return 3;',
    "bad/crash": "raise(SIGKILL);",
    "bad/hang": "signal(SIGTERM, SIG_IGN); for (;;) pause();",
    "bad/source": "printf(missing, 1); malloc();",
}
HEAD = """// flags: -DONE=1
// flags: '-DTWO=1 + 1'
#include <signal.h>
#include <unistd.h>
"""


@pytest.fixture
def selftest(project):
    for name, body in CASES.items():
        project.write(f"cases/{name}.cu", f"{HEAD}int main() {{ {body} }}\n")
        project.write(f"cases/{name}.expected", "1\n2\n")
    return lambda *words, **options: project.smelt(
        "selftest", "--cases", "cases", *words, check=False, **options
    )


def test_toolkit_holds_every_case(project):
    expected = (harness.ROOT / "tests" / "cases").glob("*/*.expected")
    names = sorted(f"{path.parent.name}/{path.stem}" for path in expected)
    assert project.smelt("selftest", "--list").stdout.split() == names


def test_runs_on_the_chosen_device(backend, run_on):
    result = run_on(backend, SMELT, "selftest", "core/symbols")
    assert f"Devices:  {backend} " in result.stdout
    assert f"SMELT_BACKEND={backend}\n" in result.stdout
    assert result.stdout.endswith("\nok      core/symbols\n\n1 of 1 cases passed\n")
    assert "[1/1] core/symbols: ok" in result.stderr


def test_names_select_cases(selftest):
    assert selftest("--list", "good", "hang", "bad/crash").stdout.split() == [
        "bad/crash",
        "bad/hang",
        "good/flags",
    ]
    result = selftest("good", "goo")
    assert (result.returncode, result.stdout) == (1, "")
    assert "no case is named 'goo'" in result.stderr


def test_report_gives_the_evidence_and_no_private_path(project, selftest):
    home = project.folder / "Jo Doe"
    result = selftest("good", "output", "status", "crash", "source", env={"HOME": home})
    assert result.returncode == 1
    for part in [
        "ok      good/flags\n",
        "FAILED  bad/output\n",
        "bad/output: wrong output\n  line 2\n    expected: 2\n    printed:  ?\n"
        "  line 3\n    expected: (nothing)\n    printed:  3\n  standard error\n    in .../a.h\n",
        "bad/status: exited with 3\n",
        "bad/crash: stopped (Killed",
        "bad/source: the compiler exited with 1\n",
        "source.cu:5:21: error: use of undeclared identifier 'missing'",
        "SMELT_CACHE_DIR=(a path)\n",
        "1 of 5 cases passed\n",
    ]:
        assert part in result.stdout
    for private in ["Doe", project.folder.parent, f"{harness.ROOT}/"]:
        assert str(private) not in result.stdout
    assert not list(project.scratch.iterdir())


def test_program_that_hangs_is_ended(selftest):
    result = selftest("hang", "--time-limit", "1")
    assert result.returncode == 1
    assert "bad/hang: did not end within 1 s\n" in result.stdout


def test_missing_device_is_reported_and_fails(selftest):
    result = selftest(env={"SMELT_BACKEND": "abacus"})
    assert result.returncode == 1
    assert "No case was run" in result.stdout
    assert "SMELT_BACKEND is 'abacus'" in result.stdout


def test_folder_without_cases_is_no_success(project):
    result = project.smelt("selftest", "--cases", "nowhere", check=False)
    assert result.returncode == 1
    assert "no cases in 'nowhere'" in result.stderr
