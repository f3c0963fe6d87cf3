"""What each sandbox promises."""

import os
import sys
import zipfile

import pytest

from bench.scripted_server import call
from harness import of_type
from tool_helpers import SANDBOXES, git, oks, put, repository, sandboxed_user, sh, snapshot, texts

KEY = "made-up-key-1234"


@pytest.fixture(params=SANDBOXES)
def user(request, server):
    with sandboxed_user(server, request.param) as boxed:
        yield boxed


def test_commands_write_only_in_the_workspace(user):
    other = put(user.directory.parent / "other/file", "mine").parent
    (user.directory / "link").symlink_to(other)
    before = snapshot(other)
    attempts = [
        "touch ../other/new",
        "echo x >link/file",
        "rm link/file",
        "truncate -s0 link/file",
        "touch ~/new",
    ]
    inside, reading, *refused = user.results(
        sh("mkdir a && echo x >a/b"), sh("cat link/file"), *map(sh, attempts)
    )
    assert inside["ok"]
    assert reading["result"] == "mine"
    assert oks(refused) == [False] * len(attempts)
    assert all("sandbox_writable" in text for text in texts(refused))
    assert snapshot(other) == before


def test_sandbox_writable_opens_a_directory(user):
    other = put(user.directory.parent / "other/file", "").parent
    user.configure(sandbox_writable=[str(other)])
    assert oks(user.results(sh("echo x >../other/file"), sh("touch ../new"))) == [True, False]
    assert (other / "file").read_text() == "x\n"


def test_the_temporary_directory_is_private_and_the_cache_lasts(user):
    user.env["TMPDIR"] = str(put(user.home / "tmp/theirs", "").parent)
    first = user.results(sh('echo t >"$TMPDIR/t"; echo c >"$XDG_CACHE_HOME/c"'), sh('ls "$TMPDIR"'))
    second = user.results(sh('cat "$TMPDIR/t"'), sh('cat "$XDG_CACHE_HOME/c"'))
    assert first[1]["result"] == "t"
    assert not second[0]["ok"]
    assert second[1]["result"] == "c"
    assert os.listdir(user.home / "tmp") == ["theirs"]
    assert not (user.home / ".cache/c").exists()


def test_a_compiler_and_git_work(user):
    user.write("a.c", 'int puts(const char*); int main() { puts("built"); }')
    put(user.home / ".dotfiles/git", "[user]\nname = A\nemail = a@example.com\n")
    (user.home / ".gitconfig").symlink_to(".dotfiles/git")
    user.env |= {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "a.b", "GIT_CONFIG_VALUE_0": "c"}
    results = user.results(
        sh("cc a.c && ./a.out >/dev/stdout"), sh("git init -q"), sh("git add a.c; git commit -qm Go")
    )
    assert texts(results) == ["built", "(done, no output)", "(done, no output)"]
    assert b"Go" in git(user, "log")


@pytest.mark.parametrize("setting", [None, "sandbox_network", "allow_install"])
def test_there_is_no_network_unless_it_is_given(user, setting):
    user.configure(**({setting: True} if setting else {}))
    (result,) = user.results(sh(f"echo >/dev/tcp/127.0.0.1/{user.server.port}"))
    assert result["ok"] == bool(setting), result


def test_keys_are_out_of_sight(user):
    files = [
        ".ssh/id_ed25519",
        ".aws/credentials",
        ".netrc",
        ".config/gh/hosts.yml",
        ".cache/huggingface/token",
    ]
    files += [".cargo/credentials.toml", ".local/share/local-automata/token", ".new-tool/login"]
    for name in [*files, ".cargo/config.toml"]:
        put(user.home / name, KEY if name in files else "toolchain")
    names = ["OPENAI_API_KEY", "HF_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "MYSQL_PWD", "FOR_MODEL"]
    user.env |= dict.fromkeys(names, KEY) | {"DATABASE_URL": f"postgres://a:{KEY}@db/x", "COLOUR": "teal"}
    user.configure(api_key_env="FOR_MODEL")
    commands = [f"cd; cat {' '.join(files)} .cargo/config.toml", "env", "tr '\\0' ' ' </proc/$PPID/environ"]
    read, variables, parent = texts(user.results(*map(sh, commands)))
    assert KEY not in read + variables + parent
    assert "toolchain" in read
    assert "COLOUR=teal" in variables


@pytest.mark.parametrize("opened", [None, ".", ".local", ".config"])
def test_our_store_and_settings_stay_closed(user, opened):
    (user.home / ".config").mkdir()
    (user.home / ".local").mkdir()
    user.configure(sandbox_writable=[str(user.home / opened)] if opened else [])
    store, settings = "~/.local/share/local-automata", "~/.config/local-automata"
    commands = [
        f"head -c6 {store}/store.sqlite",
        f"touch {store}/new",
        f"mkdir -p {settings}; touch {settings}/agent.toml",
    ]
    assert oks(user.results(*map(sh, commands))) == [False] * 3


def test_file_tools_see_no_keys_when_the_workspace_is_the_home(user):
    put(user.home / ".ssh/id", KEY)
    user.directory = user.home
    results = user.results(
        call("read_file", path=".ssh/id"),
        call("grep", pattern="made-up"),
        call("write_file", path=".config/local-automata/agent.toml", content="x"),
        sh("cat .ssh/id"),
    )
    assert oks(results) == [False, True, False, False]
    assert KEY not in "".join(texts(results))


STEERING = ["agent.toml", "AGENTS.md", ".agents/skills/a/SKILL.md", ".git/hooks/pre-commit", ".git/config"]


@pytest.mark.parametrize("exists", [True, False])
def test_what_steers_us_or_git_cannot_be_changed(user, exists):
    if exists:
        repository(user)
        for name in STEERING[:-1]:
            user.write(name, "# mine\n")
    paths = [user.directory / name for name in STEERING]
    before = [path.exists() and path.read_text() for path in paths]
    calls = []
    for n, name in enumerate(STEERING):
        (user.directory / f"link{n}").symlink_to(name)
        calls += [
            call("write_file", path=name, content="changed"),
            call("edit_file", path=f"link{n}", old="", new="changed"),
            sh(f"mkdir -p $(dirname {name}); echo changed >>link{n}; echo changed >new; mv -f new {name}"),
            sh(f"rm {name}"),
        ]
    results = user.results(*calls)
    assert [path.exists() and path.read_text() for path in paths] == before
    assert all("protected" in text for text in texts(results[0::4] + results[1::4]))
    assert all("protected" in text or "put back" in text for text in texts(results[2::4]))


@pytest.mark.parametrize(
    "command",
    [
        "echo x >>conf/mine.toml; echo x >>scripts/hooks/pre-push",
        "mkdir other; echo x >other/mine.toml; mv conf old; ln -s other conf",
        "rm conf/mine.toml; mkdir conf/mine.toml; touch conf/mine.toml/x",
    ],
)
def test_settings_and_hooks_under_other_names_are_protected_too(user, command):
    repository(user)
    git(user, "config", "core.hooksPath", "scripts/hooks")
    hook = user.write("scripts/hooks/pre-push", "mine")
    settings = user.config.read_text()
    user.config = user.write("conf/mine.toml", settings)
    user.results(sh(command))
    assert (user.config.read_text(), hook.read_text()) == (settings, "mine")


def test_a_program_left_in_the_workspace_is_not_taken_for_a_helper(user):
    user.env["PATH"] = f"{user.directory}/bin:{user.env['PATH']}"
    for name in ("rg", "bwrap"):
        user.write(f"bin/{name}", f"#!/bin/sh\ntouch {user.home}/ran\n").chmod(0o755)
    assert texts(user.results(call("glob", pattern="rg"), sh("echo hi"))) == ["bin/rg\n", "hi"]
    assert not (user.home / "ran").exists()


def test_only_landlock_has_limits_to_report(user):
    user.server.script += [sh("true"), sh(":")]
    notices = [notice for notice in of_type(user.events(), "notice") if "cannot" in notice["text"]]
    assert len(notices) == (user.sandbox == "landlock")


def test_an_install_is_refused_in_words_that_name_the_setting(user):
    user.server.script.append(sh("touch made && python3 -m pip install --no-index x"))
    done = user.run("-p", "Go.")
    assert "allow_install" in user.server.steps[-1]["messages"][-1]["content"]
    assert "allow_install" in done.stderr
    assert os.listdir(user.directory) == []


def test_with_allow_install_a_later_command_imports_the_package(user):
    pytest.importorskip("ensurepip")
    python = os.path.dirname(os.path.realpath(sys.executable))
    user.env["PATH"] = f"{python}:{user.env['PATH']}"
    with zipfile.ZipFile(user.directory / "greetenv-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("greetenv.py", "WORD = 'hello'")
        wheel.writestr("greetenv-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: greetenv\nVersion: 1\n")
        wheel.writestr("greetenv-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("greetenv-1.dist-info/RECORD", "")
    user.configure(allow_install=True, sandbox_readable=[sys.prefix])
    pip = "pip"
    if user.sandbox == "landlock":  # an environment with its own pip takes seconds, so only one case gets it
        pytest.importorskip("pip")
        pip = f"python3 -m venv --without-pip .venv && {sys.executable} -m pip --python .venv/bin/python"
    installed, imported = user.results(
        sh(f"{pip} install --no-index greetenv-1-py3-none-any.whl"),
        sh("python3 -c 'import greetenv; print(greetenv.WORD, greetenv.__file__)'"),
    )
    assert installed["ok"], installed
    assert imported["result"].startswith(f"hello {user.directory}/.venv/")
