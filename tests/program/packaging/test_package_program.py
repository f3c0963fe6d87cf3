"""What `cmake --install` and the Debian package give a user."""

import json
import re
import shlex
import subprocess

import pytest

from bench.scripted_server import call, say
from harness import CHECKOUT
from launching import launch_fixture  # noqa: F401
from package_helpers import needs, output_of, project_files
from web_helpers import Site

pytestmark = pytest.mark.package


@pytest.fixture(params=["prefix", "deb_prefix"])
def installed(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def without_checkout(user, installed):
    """A user of the installed program, to whom the checkout is an empty directory."""
    needs("unshare")
    hide = f'mount -t tmpfs none {shlex.quote(str(CHECKOUT))} && exec "$@"'
    hiding = ["unshare", "--map-root-user", "--mount", "sh", "-c", hide, "sh"]
    if subprocess.run([*hiding, "true"], cwd="/", capture_output=True).returncode != 0:
        pytest.skip("this system has no mount namespaces for users")
    assert output_of(*hiding, "ls", "-A", CHECKOUT, cwd="/") == ""
    user.program = [*hiding, installed / "bin/local-automata"]
    return user


def test_it_does_a_task(without_checkout, server):
    user = without_checkout
    server.script += [
        call("write_file", path="six.sh", content="echo $((2 * 3))\n"),
        call("run_command", command="sh six.sh > out"),
        say("It is six."),
    ]
    done = user.run("-p", "Multiply.")
    assert (done.returncode, done.stdout) == (0, "It is six.\n"), done.stderr
    assert (user.directory / "out").read_text() == "6\n"


def test_it_serves_its_pages(without_checkout, server):
    server.script += [say("Hello.")]
    with Site(without_checkout) as site:
        for page in ("/", "/voice"):
            parts = re.findall(r'(?:src|href)="(/[^"]+)"', site.request("GET", page).content.decode())
            assert any(".js" in part for part in parts)
            assert {site.request("GET", part).status for part in parts} == {200}
        assert site.chat("Hi.")["response"] == "Hello."


def test_it_has_the_scripts_that_get_a_model_but_starts_no_server_unasked(without_checkout, launch):
    launch.configure(model=None)
    unasked = without_checkout.run("-p", "Hello.")
    assert unasked.returncode == 1 and "auto_start" in unasked.stderr
    # The hub is empty, so the fallback is tried, and the script is what fails to download it.
    asked = without_checkout.run("server")
    assert asked.returncode == 1 and f"Could not download {launch.hub.url}" in asked.stderr, asked.stderr


def test_the_three_names_and_the_version(installed):
    version = re.search(r"VERSION (\d+\.\d+\.\d+)", (CHECKOUT / "CMakeLists.txt").read_text())[1]
    assert output_of(installed / "bin/local-automata", "--version") == f"local-automata {version}\n"
    assert "--no-browser" in output_of(installed / "bin/local-automata-web", "--help")
    assert "--backend" in output_of(installed / "bin/local-automata-server", "--help")


def test_the_manual_page_has_every_flag(installed):
    needs("man")
    env = {
        "PATH": "/usr/bin:/bin",
        "MANPATH": str(installed / "share/man"),
        "MANWIDTH": "200",
        "LANG": "C.UTF-8",
    }
    shown = subprocess.run(
        ["man", "--warnings", "local-automata-web"], env=env, capture_output=True, text=True
    )
    assert (shown.returncode, shown.stderr) == (0, "")
    for command in ([], ["server"], ["daemon"], ["memory", "search"], ["remind", "add"]):
        flags = re.findall(r"--[a-z][-a-z]+", output_of(installed / "bin/local-automata", *command, "--help"))
        assert flags and [word for word in [" ".join(command), *flags] if word not in shown.stdout] == []


def test_the_manual_and_the_examples_are_whole(installed):
    directory = installed / "share/doc/local-automata"
    found = {
        str(path.relative_to(directory))
        for top in ("docs", "examples")
        for path in (directory / top).rglob("*")
        if path.is_file()
    }
    wanted = project_files("docs") + project_files("examples")
    assert found == {name for name in wanted if not name.endswith(".gitignore")}
    assert (installed / "lib/systemd/user/local-automata.service").is_file()


def test_no_installed_text_names_the_checkout(installed):
    done = subprocess.run(["grep", "-rlIF", f"{CHECKOUT}/", installed], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")


def test_the_package_depends_on_every_library_that_the_program_loads(debs, deb_prefix):
    program = deb_prefix / "bin/local-automata"
    named = set(re.findall(rb"lib[-+\w]+\.so\.[.\d]+", program.read_bytes()))
    assert {b"libcurl.so.4", b"libsndfile.so.1"} <= named
    depends = {
        entry.split()[0]
        for entry in output_of("dpkg-deb", "--field", debs["local-automata"], "Depends").split(",")
    }
    for library in named:
        owners = output_of("dpkg-query", "--search", f"*/lib/*-linux-*/{library.decode()}")
        assert depends & set(re.findall(r"(?m)^[^:]+", owners)), f"{library} is in {owners}"
    assert {"bubblewrap", "ripgrep"} <= depends


def test_apt_could_install_the_packages(debs):
    assert set(debs) == {"local-automata", "local-automata-dev"}
    assert "Inst local-automata-dev" in output_of(
        "apt-get", "install", "--simulate", "--reinstall", *debs.values()
    )


def test_the_notices_name_every_package_in_the_pages(deb_prefix):
    locked = json.loads((CHECKOUT / "frontend/package-lock.json").read_text())["packages"]
    bundled = [
        path.split("node_modules/")[-1] for path, about in locked.items() if path and not about.get("dev")
    ]
    notices = (deb_prefix / "share/doc/local-automata-dev/copyright").read_text()
    assert "preact" in bundled
    assert [name for name in bundled if "esbuild" not in name and f"`{name}`" not in notices] == []
