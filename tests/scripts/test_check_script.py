import pytest

FAKE_PYTHON = """[ "$2" = venv ] || exit 0
for folder; do :; done
mkdir -p "$folder/bin"; cp "$0" "$folder/bin/python"; cp ~/bin/ruff "$folder/bin/ruff"
"""


@pytest.fixture
def developer(machine):
    tools = "tmux ccache shellcheck ctest ruff node npm clang-format-19 clang-tidy-19 run-clang-tidy-19"
    for name in tools.split():
        machine.fake(name)
    machine.fake("python3", FAKE_PYTHON)
    machine.fake("git", r"printf '%s\0' run 'a b.cpp' deleted.cpp")
    machine.write(machine.checkout / "a b.cpp", "")
    return machine


def test_runs_only_the_named_stage_and_makes_the_venv_once(developer):
    for _ in range(2):
        assert "== format: passed in " in developer.run("check", "format").stdout
    assert developer.calls("clang-format-19") == ["--dry-run --Werror a b.cpp"] * 2
    assert developer.calls("cmake") == []
    assert developer.calls("python3").count("-m venv --clear build/venv") == 1


@pytest.mark.parametrize(
    ("tool", "stage"),
    [
        ("clang-format-19", "format"),
        ("shellcheck", "lint"),
        ("cmake", "unit"),
        ("ctest", "unit"),
        ("run-clang-tidy-19", "tidy"),
    ],
)
def test_a_failing_tool_fails_its_stage_and_stops(developer, tool, stage):
    developer.fake(tool, "exit 1")
    result = developer.run("check")
    assert result.returncode == 1
    assert result.stdout.splitlines()[-1].startswith(f"== {stage}: FAILED")


def test_unknown_stage_lists_the_real_ones(developer):
    result = developer.run("check", "lnit")
    assert result.returncode == 1
    assert "format lint unit tidy program real" in result.stderr


@pytest.mark.parametrize(
    ("file", "include", "complaint"),
    [
        ("src/agent/a.cpp", '"base/x.hpp"', None),
        ("src/agent/a.cpp", '"agent/x.hpp"', None),
        ("src/base/a.cpp", '"automata/x.hpp"', None),
        ("src/base/a.cpp", "<net/if.h>", None),
        ("app/main.cpp", '"edge/x.hpp"', None),
        ("include/automata/a.hpp", '"automata/x.hpp"', None),
        ("src/os/deep/a.hpp", '"net/x.hpp"', "src/os/deep/a.hpp:2: os includes net/x.hpp"),
        ("src/os/a.cpp", "<net/x.hpp>", "later layer net"),
        ("src/os/a.cpp", '"../net/x.hpp"', "later layer net"),
        ("src/edge/a.cpp", '"app/x.hpp"', "later layer app"),
        ("include/automata/a.hpp", '"base/x.hpp"', "public header"),
        ("include/automata/a.hpp", '"../../src/base/x.hpp"', "public header"),
        ("src/misc/a.cpp", "<string>", "misc is not a layer"),
    ],
)
def test_layers(machine, file, include, complaint):
    machine.write(machine.checkout / "src/net/x.hpp", "")
    machine.write(machine.checkout / file, f"// A file.\n#include {include}\n")
    result = machine.run("scripts/check-layers")
    assert result.returncode == (1 if complaint else 0)
    assert complaint in result.stderr if complaint else result.stderr == ""
