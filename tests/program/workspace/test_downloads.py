"""What was fetched with the network, by a command or by the user, still builds without it."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from registries import Registry, crate_files
from tool_helpers import SANDBOXES, oks, put, sandboxed_user, sh, snapshot, texts

KEY = "made-up-key-1234"


@pytest.fixture(params=SANDBOXES)
def user(request, server):
    with sandboxed_user(server, request.param) as boxed:
        boxed.env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
        boxed.env |= {"GOSUMDB": "off", "GOTOOLCHAIN": "local", "GOFLAGS": "-modcacherw", "CGO_ENABLED": "0"}
        boxed.configure = functools.partial(boxed.configure, check="")
        yield boxed


@pytest.fixture
def registry(user):
    with Registry(user.home.parent / "registry") as served:
        yield served


def as_user(user, command, directory=None):
    if not shutil.which(command.split()[0]):
        pytest.skip(f"{command.split()[0]} is not installed")
    done = subprocess.run(
        command, shell=True, cwd=directory or user.directory, env=user.env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def succeed(user, *commands):
    results = user.results(*map(sh, commands))
    assert oks(results) == [True] * len(commands), texts(results)
    return texts(results)[-1]


def make_rust_project(user, registry, cargo_home=".cargo", directory="."):
    """It depends on `theirs`, which the user has downloaded and the registry no longer has."""
    mirror = (
        f'[source.crates-io]\nreplace-with = "m"\n[source.m]\nregistry = "sparse+{registry.url}/index/"\n'
    )
    put(user.home / cargo_home / "config.toml", mirror + '[build]\nrustflags = ["--diagnostic-width=90"]\n')
    user.write(f"{directory}/Cargo.toml", crate_files("app")["Cargo.toml"])
    user.write(f"{directory}/src/main.rs", 'fn main() { println!("{} {}", theirs::WORD, ours::WORD); }\n')
    registry.add_crate("ours")
    archive = registry.add_crate("theirs")
    as_user(user, "cargo add theirs && cargo fetch", user.directory / directory)
    archive.unlink()


@pytest.mark.parametrize("way", ["allow_install", "one command"])
def test_an_added_crate_builds_beside_one_of_the_users(user, registry, way):
    if way == "one command":  # Here Cargo finds the user's settings by itself, and must not take them twice.
        user.directory = user.home / "project"
    make_rust_project(user, registry)
    before = snapshot(user.home / ".cargo")
    user.configure(allow_install=way == "allow_install")
    if way == "one command":
        user.config.write_text(
            user.config.read_text() + 'allow_commands = [{ command = "cargo add", network = true }]\n'
        )
    succeed(user, "cargo add ours")
    user.configure()
    assert succeed(user, "cargo run -q") == "theirs ours"
    (written,) = user.results(sh('for f in "$CARGO_HOME"/registry/cache/*/theirs-*; do echo >>"$f"; done'))
    assert not written["ok"]
    assert snapshot(user.home / ".cargo") == before


def test_crates_are_found_in_a_moved_home_from_git_and_for_a_project_below(user, registry):
    user.env["CARGO_HOME"] = str(user.home / "moved")
    make_rust_project(user, registry, "moved", "rust/app")
    user.configure(allow_install=True)
    succeed(user, "cd rust/app && cargo add ours")
    source = user.home / "later"
    for name, text in crate_files("later").items():
        put(source / name, text)
    as_user(user, "git init -q && git add . && git -c user.name=A -c user.email=a@b commit -qm A", source)
    registry.add_crate("newer")
    as_user(
        user,
        f"cargo add later --git file://{source} && cargo add newer && cargo fetch",
        user.directory / "rust/app",
    )
    (fetched_too,) = (user.home / "moved/registry/cache").glob("*/ours-*")
    fetched_too.unlink()
    user.configure()
    assert succeed(user, "cd rust/app && cargo run -q") == "theirs ours"


def test_a_project_that_needs_only_the_users_crates_is_not_built_again(user, registry):
    make_rust_project(user, registry)
    user.write("src/main.rs", "fn main() {}\n")
    as_user(user, "cargo build")
    user.configure(allow_install=True)
    succeed(user, "cd $TMPDIR && cargo new other && cd other && cargo add ours")
    user.configure()
    assert "Compiling" not in succeed(user, "cargo build")


def test_links_in_the_sandboxes_cache_lead_no_write_outside(user, registry):
    make_rust_project(user, registry)
    outside = put(user.home / "Documents/a", "").parent
    user.configure(allow_install=True)
    succeed(user, f'rm -r "$CARGO_HOME/registry" && ln -s {outside} "$CARGO_HOME/registry"', "true")
    assert os.listdir(outside) == ["a"]


def test_a_lock_file_names_nothing_outside_the_caches(user):
    put(user.home / "go/pkg/mod/cache/download/inside/@v/v1.info", "{}")
    put(user.home / "go/outside/@v/v1.info", "{}")
    user.write("go.sum", "inside v1 h1:=\n../../../../outside v1 h1:=\n")
    user.configure(allow_install=True)
    copied = succeed(user, 'find "$GOPATH" -name v1.info')
    assert "inside" in copied and "outside" not in copied


def test_a_fetched_module_builds_beside_one_of_the_users(user, registry):
    user.write("go.mod", "module app\n\ngo 1.19\n")
    imports = 'import (\n"example.com/Some/ours"\n"example.com/Some/theirs"\n)'
    registry.add_module("ours")
    archive = registry.add_module("theirs")
    as_user(user, f"go env -w GOPROXY={registry.url} GOMODCACHE={user.home}/modules")
    as_user(user, "go get example.com/Some/theirs")
    shutil.rmtree(archive.parent)
    user.write("main.go", f"package main\n{imports}\nfunc main() {{ println(theirs.WORD, ours.WORD) }}\n")
    before = snapshot(user.home / "modules")
    user.configure(allow_install=True)
    succeed(user, "go get example.com/Some/ours")
    user.configure()
    assert succeed(user, "go run .").endswith("theirs ours")
    assert snapshot(user.home / "modules") == before


def test_a_node_package_comes_from_the_users_mirror_and_stays(user, registry):
    registry.add_node_package("ours")
    as_user(user, f"npm config set registry={registry.url}/npm/ audit=false update-notifier=false")
    user.write("package.json", "{}")
    user.configure(allow_install=True)
    succeed(user, "npm install ours")
    user.configure()
    assert succeed(user, """node -p 'require("ours").WORD'""") == "ours"


@pytest.mark.parametrize(
    ("name", "text", "is_shown"),
    [
        (".config/pip/pip.conf", "[global]\nindex-url = https://mirror.test/simple\n", True),
        (".config/pip/pip.conf", f"[global]\nindex-url = https://me:{KEY}@mirror.test/simple\n", False),
        (".npmrc", f"registry=https://mirror.test/\n//mirror.test/:_authToken={KEY}\n", False),
        (".npmrc", "registry=https://mirror.test/Zq81xKd02LmNp7Rt55/me/\n", False),
        (".cargo/config.toml", f'[registries.m]\nindex = "https://mirror.test/"\ntoken = "{KEY}"\n', False),
    ],
)
def test_the_settings_for_a_mirror_are_shown_unless_they_hold_a_secret(user, name, text, is_shown):
    put(user.home / name, text)
    user.configure(allow_install=True)
    (result,) = user.results(sh(f'cat ~/{name} "$CARGO_HOME/config.toml"'))
    assert ("mirror.test" in result["result"]) == is_shown
