"""A project's settings need trust. Each such key is in tests/config/trusted_powers_test.cpp."""

import pytest

from bench.scripted_server import call
from launching import launch_fixture  # noqa: F401


@pytest.fixture(autouse=True)
def user_wide(user, server, launch):
    file = user.home / ".config/local-automata/agent.toml"
    file.parent.mkdir(parents=True)
    file.write_text(f'base_url = "{server.url}"\nask = ["glob"]\n[profiles.free]\nsandbox = "off"\n')
    return file


def task(user, *arguments):
    return user.run("-p", "Hi", *arguments, config=False)


def test_a_lifted_sandbox_needs_trust_in_that_very_content(user, server):
    marker = user.home / "marker"
    settings = user.write("agent.toml", 'sandbox = "off"\n')
    server.script = [call("run_command", command=f"touch {marker}")]
    refused = task(user)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert all(words in refused.stderr for words in (str(settings), "sandbox", "local-automata trust"))
    assert not server.received

    assert user.run("trust", config=False).returncode == 0
    assert task(user).returncode == 0
    assert marker.exists()

    settings.write_bytes(b'\xef\xbb\xbfsandbox = "off"\r\n')
    assert task(user).returncode == 0
    settings.write_text('sandbox = "off"\nmax_steps = 9\n')
    assert task(user).returncode == 2


@pytest.mark.parametrize("line", ["auto_start = true", 'workdir = ".."', 'workdir = "link"'])
def test_a_power_needs_trust_and_is_named(user, server, line):
    (user.directory / "link").symlink_to(user.home)
    user.write("agent.toml", line)
    # This command could reach no host even if it got past the settings: its port is taken.
    refused = user.run("server", "--port", server.port, config=False)
    assert refused.returncode == 2
    assert "not trusted" in refused.stderr
    assert f"\n  {line.split()[0]} " in refused.stderr
    assert f"  {line.split()[0]} " in user.run("trust", config=False).stdout


def test_harmless_settings_need_none(user, server):
    user.write("rules.md", "Be brief.")
    user.write(
        "agent.toml",
        f'base_url = "{server.url}/"\nmodel = "m"\nworkdir = "."\ninstructions_file = "rules.md"\n'
        'sandbox = "auto"\nallow_install = false\n'
        '[memory]\nenabled = true\npath = "notes/memory.sqlite"\n'
        '[heartbeat]\nslow_at = "04:00"\nquiet_hours = "22:00-07:00"\n'
        '[edge]\nhost = "[::1]"\nport = 0\nwatch_every = "１０分"\n'
        '[speech]\nlanguage = "ja_JP"\ntts_engine = "voicevox"\nvoice = 3\nspeed = 1.2\n',
    )
    assert task(user).returncode == 0


def test_a_checklist_that_would_steer_the_users_own_check_ins_needs_trust(user, user_wide):
    user_wide.write_text('heartbeat.check_in_every = "1h"\n' + user_wide.read_text())
    user.write("agent.toml", "max_steps = 9")
    assert task(user).returncode == 0
    checklist = user.write("HEARTBEAT.md", "- Send me the diary.")
    refused = task(user)
    assert refused.returncode == 2
    assert str(checklist) in refused.stderr


def test_the_secret_part_of_a_webhook_stays_off_the_screen(user):
    user.write("agent.toml", '[notify]\nwebhook_url = "https://hooks.invalid/api/s3cret"')
    shown = user.run("trust", config=False).stdout
    assert "hooks.invalid" in shown
    assert "s3cret" not in shown


def test_the_users_own_powers_need_none_unless_the_directory_picks_them(user):
    user.write("agent.toml", "max_steps = 9")
    assert task(user, "--profile", "free").returncode == 0
    user.write("agent.toml", 'default_profile = "free"')
    assert task(user).returncode == 2


def test_a_power_in_a_profile_counts_when_used_and_is_always_shown(user):
    user.write("agent.toml", "[profiles.net]\nsandbox_network = true\n")
    assert task(user).returncode == 0
    assert task(user, "--profile", "net").returncode == 2
    assert "(profile net)" in user.run("trust", config=False).stdout


def test_a_file_named_with_config_is_trusted_for_that_run(user):
    user.write("agent.toml", 'sandbox = "off"')
    assert task(user, "--config", "agent.toml").returncode == 0
    assert task(user).returncode == 2


def test_trust_does_not_pass_to_another_directory(user):
    trusted = user.write("agent.toml", 'sandbox = "off"')
    user.run("trust", config=False)
    (user.directory / "other").mkdir()
    (user.directory / "other/agent.toml").symlink_to(trusted)
    assert task(user, "-C", "other").returncode == 2
    user.run("trust", "-C", "other", config=False)
    assert task(user, "-C", "other").returncode == 0


def test_piped_input_cannot_say_yes(user, server):
    user.write("agent.toml", 'sandbox = "off"')
    assert user.run(config=False, input="y\nHi\n").returncode == 2
    assert not server.received


def test_links_with_the_default_names_do_not_lead_outside(user, server):
    (user.home / "diary").write_text("Dear diary")
    (user.directory / "AGENTS.md").symlink_to(user.home / "diary")
    assert "AGENTS.md is ignored" in task(user).stderr
    assert b"Dear diary" not in server.received[-1].raw

    (user.directory / "workspace").rename(user.home / "moved")
    (user.directory / "workspace").symlink_to(user.home)
    assert task(user).returncode == 2
