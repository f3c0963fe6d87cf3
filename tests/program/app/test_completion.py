"""What the program offers a shell to complete with, and the shells themselves with the installed scripts."""

import pytest

from bench.scripted_server import say
from package_helpers import needs
from tmux_screen import screen_fixture  # noqa: F401


def offered(user, line):
    done = user.run("__complete", *line.split(" "), config=False)
    assert (done.returncode, done.stderr) == (0, "")
    return [line.split("\t")[0] for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("local-automata d", ["daemon", "doctor"]),
        ("local-automata --con", ["--config", "--continue"]),
        ("local-automata --profile web memory un", ["unpin"]),
        ("local-automata --continue remind ", ["add", "list", "cancel"]),
        ("local-automata memory list --kind ", ["fact", "turn", "summary"]),
        ("local-automata memory import ", [":files"]),
        ("local-automata web --con", ["--config"]),
        ("local-automata web --config ", [":files"]),
        ("local-automata -C ", [":folders"]),
        ("local-automata -p ", []),
        ("local-automata --resume --j", ["--json"]),
        ("/usr/bin/local-automata-server --backend ml", ["mlx", "mlx-vlm"]),
        ("local-automata-server -- --", [":files"]),
        ("local-automata-web --no", ["--no-browser"]),
    ],
)
def test_commands_flags_and_values(user, line, words):
    assert offered(user, line) == words


def test_profiles_are_those_of_the_file_in_use(user):
    user.write("agent.toml", "[profiles.luna]\n[profiles.coder]\n")
    user.write("other.toml", "[profiles.maid]\n")
    assert sorted(offered(user, "local-automata --profile ")) == ["coder", "luna"]
    assert offered(user, "local-automata --config other.toml --profile ") == ["maid"]
    user.write("agent.toml", "[profiles")
    assert offered(user, "local-automata --profile ") == []


def test_conversations_are_offered_with_their_titles(user, server):
    server.script += [say("Done.")]
    started = user.events(task="Sort the socks")[0]
    done = user.run("__complete", "local-automata", "--config", user.config, "--resume", "", config=False)
    assert done.stdout == f"{started['id']}\t{started['title']}\n"


SHELLS = {
    "bash": ("bash --norc", 'source "$PREFIX/share/bash-completion/completions/local-automata-server"'),
    "zsh": ("zsh -f", 'fpath+=("$PREFIX/share/zsh/site-functions"); autoload compinit; compinit -u -D'),
    "fish": ("fish --no-config", 'set fish_complete_path "$PREFIX/share/fish/vendor_completions.d"'),
}


@pytest.mark.package
@pytest.mark.parametrize("shell", SHELLS)
def test_in_a_real_shell(shell, prefix, user, screen):
    needs(shell)
    command, loading = SHELLS[shell]
    user.write("agent.toml", '[profiles."x $(touch run)"]\n')
    user.write("my settings.toml", "")
    user.env |= {"PREFIX": str(prefix), "PATH": f"{prefix}/bin:{user.env['PATH']}"}
    screen.tmux("new-session", "-d", "-x", 200, "-c", user.directory, *command.split())
    screen.send(f"{loading}; printf 'is %s\\n' loaded")
    screen.expect("is loaded")
    for typed, completed in [
        ("local-automata memory unp", "local-automata memory unpin"),
        ("local-automata-server --backend rou", "local-automata-server --backend router"),
        ("local-automata --config my", r"local-automata --config my\ settings.toml"),
        ("local-automata --profile x", r"local-automata --profile x\ \$\(touch\ run\)"),
    ]:
        screen.type(typed + "\t")
        screen.expect(completed)
        screen.press("C-u")
    assert not (user.directory / "run").exists()
