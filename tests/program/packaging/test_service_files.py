"""The systemd unit and the launchd file, as far as they can be checked without their managers."""

import plistlib
import shutil
import subprocess

import pytest

from harness import CHECKOUT
from tool_helpers import put

UNIT = CHECKOUT / "packaging/local-automata.service"
ARGUMENTS = "--config agent.toml daemon --no-browser --hide-token"


@pytest.fixture
def home(tmp_path):
    """With a stand-in for the program, which prints where and how it was started."""
    put(tmp_path / ".local/bin/local-automata", '#!/bin/sh\necho "$PWD $*"\nexit 2\n').chmod(0o755)
    (tmp_path / "assistant").mkdir()
    return tmp_path


def test_systemd_accepts_the_unit(home):
    program = shutil.which("systemd-analyze") or pytest.skip("systemd-analyze is not installed")
    env = {"HOME": str(home), "XDG_RUNTIME_DIR": str(home)}
    done = subprocess.run([program, "--user", "verify", UNIT], env=env, capture_output=True, text=True)
    assert done.returncode == 0 and UNIT.name not in done.stderr, done.stderr


def test_the_unit_has_no_option_that_confines_bubblewrap():
    keys = [line.split("=")[0] for line in UNIT.read_text().splitlines() if not line.startswith("#")]
    confining = ("Protect", "Private", "Restrict", "SystemCall", "NoNewPrivileges", "Capability", "Proc")
    assert [key for key in keys if key.startswith(confining)] == []
    assert f"local-automata {ARGUMENTS}\n" in UNIT.read_text()


def test_the_launchd_file_starts_the_daemon_and_passes_on_its_status(home):
    agent = plistlib.loads((CHECKOUT / "packaging/local-automata.plist").read_bytes())
    (home / "Library/Logs").mkdir(parents=True)
    done = subprocess.run(agent["ProgramArguments"], env={"HOME": str(home), "PATH": "/usr/bin:/bin"})
    assert done.returncode == 2 and agent["KeepAlive"] == {"SuccessfulExit": False}
    assert (home / "Library/Logs/local-automata.log").read_text() == f"{home}/assistant {ARGUMENTS}\n"
