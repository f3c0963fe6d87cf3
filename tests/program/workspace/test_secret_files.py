"""The model sees the keys of a secret file, and not its values."""

import pytest

from bench.scripted_server import call, say
from mcp_helpers import with_mock
from tool_helpers import git, oks, repository, sh, texts

KEY = "sk-Zq8vN3xT7bLw2RfY9cKd4HsM"
PASSWORD = "Tr0ub4dor"
PEM = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", "BKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"]
ENV = f"""# For development
export API_KEY="{KEY}"
DATABASE_URL=postgres://app:{PASSWORD}@localhost/app
SIGNING='{PEM[0]}
{PEM[1]}'
DEBUG=true
PORT=3000
"""
SHOWN = """# For development
export API_KEY="[hidden-value:API_KEY]"
DATABASE_URL=[hidden-value:DATABASE_URL]
SIGNING='[hidden-value:SIGNING]'
DEBUG=[hidden-value:DEBUG]
PORT=[hidden-value:PORT]
"""
READ = call("read_file", path=".env")


def assert_hidden(server, *secrets):
    """Not even six characters in a row."""
    sent = "".join(received.raw.decode() for received in server.received)
    for secret in secrets or [KEY, PASSWORD, *PEM]:
        assert not [secret[at : at + 6] for at in range(len(secret) - 5) if secret[at : at + 6] in sent]


@pytest.mark.parametrize("content", [ENV, "\ufeff" + ENV.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_the_file_shows_its_keys_and_an_edit_keeps_its_values(user, server, content):
    file = user.write(".env", content)
    read, printed, *changes = user.results(
        READ,
        sh("cat .env"),
        call("edit_file", path=".env", old="PORT=[hidden-value:PORT]", new="PORT=4000"),
        call("edit_file", path=".env", old="PORT=4000", new="PORT=5000"),
        call("edit_file", path=".env", old="API_KEY", new="SERVICE_KEY"),
    )
    assert read["result"].startswith(SHOWN)
    assert "DEBUG=[hidden-value:DEBUG]" in printed["result"]
    assert oks(changes) == [True] * 3
    assert KEY not in str(changes)
    assert file.read_bytes().decode() == content.replace("3000", "5000").replace("API_KEY", "SERVICE_KEY")
    assert_hidden(server)


def test_a_rewrite_keeps_the_values_and_cannot_drop_a_secret(user, server):
    file = user.write(".env", ENV)
    results = user.results(
        call("write_file", path=".env", content="NEW=1\n"),
        call("write_file", path=".env", content=SHOWN.replace("[hidden-value:API_KEY]", "your-key-here")),
        call("write_file", path=".env", content=SHOWN + "NEW=1\n"),
    )
    assert oks(results) == [False, False, True]
    assert file.read_text() == ENV + "NEW=1\n"
    assert_hidden(server)


ROUTES = {
    "grep": [call("grep", pattern="API_KEY|DATABASE")],
    "a miss of an edit": [call("edit_file", path="api/.env", old="export API_KEY=1", new="")],
    "a link": [sh("ln -s api/.env link.txt"), call("read_file", path="link.txt")],
    "a copy": [sh("cp api/.env copy.txt"), call("read_file", path="copy.txt"), call("grep", pattern="KEY")],
    "the environment": [sh("set -a; . api/.env; env")],
    "a part of a value": [sh(". api/.env; echo $DATABASE_URL | cut -d: -f3; echo ${API_KEY:0:20}...")],
    "lines cut short": [sh("cut -c1-28 api/.env | head -3")],
    "moved": [sh("mv api/.env x; cat x"), call("read_file", path="x")],
    "deleted": [sh("cat api/.e*; rm -r api")],
    "changed": [sh("cat api/.e*; echo A=1 > api/.env")],
}


@pytest.mark.parametrize("route", ROUTES)
def test_no_route_shows_a_value(user, server, route):
    user.write("api/.env", ENV)
    assert "[hidden-value:" in texts(user.results(*ROUTES[route]))[-1]
    assert_hidden(server)


def test_a_command_that_prints_a_secret_file_of_any_form_shows_no_value(user, server):
    user.write(".netrc", "machine example.com login marigold password swordfish\n")
    user.write("secrets.yaml", "db:\n  user: bluebird\n")
    user.write(".env", 'PHRASE="quiet river\nyellow moon"\n')
    printed, _ = texts(user.results(sh("cat -n .netrc secrets.yaml .env"), sh("grep -rn -e user -e login .")))
    assert "user: [hidden-value:user]" in printed
    assert_hidden(server, "marigold", "swordfish", "bluebird", "quiet river", "yellow moon")


def test_a_result_of_an_mcp_server_is_masked(user):
    user.write(".env", ENV)
    with_mock(user)
    assert "[hidden-value:API_KEY]" in texts(user.results(call("mock_echo", text=KEY)))[0]


def test_a_file_that_a_command_has_just_made_is_known(user):
    user.write("setup.sh", f"mkdir -p a/b; echo TOKEN={KEY} > a/b/.env.local; echo made {KEY}")
    assert texts(user.results(sh("sh setup.sh")))[0].startswith("made [hidden-value:TOKEN]")


def test_a_secret_file_may_be_a_link_or_lie_above_the_directory(user, server):
    repository(user)
    user.write(".env", f"TOKEN={KEY}\n")
    user.write("app/real.txt", f"NAME={PASSWORD}\nDEBUG=true\n")
    (user.directory / "app/.env").symlink_to("real.txt")
    user.configure(workdir=".", sandbox="off")
    user.directory /= "app"
    linked, above = texts(user.results(READ, sh("cat ../.e*")))
    assert "DEBUG=[hidden-value:DEBUG]" in linked
    assert "TOKEN=[hidden-value:TOKEN]" in above
    assert_hidden(server)


def test_no_cut_shows_a_part_of_a_value(user, server):
    user.write(".env", ENV)
    user.write("log.txt", "".join(f"pin{'.' * n}{KEY}\n" for n in range(215, 240)))
    user.write("long.txt", KEY * 3000)
    user.results(
        call("grep", pattern="pin"),
        call("read_file", path="long.txt"),
        *(sh(f"echo {'.' * n}; cat long.txt; echo {'.' * n}") for n in (1, 14)),
    )
    assert_hidden(server)


def test_a_guess_at_a_value_is_not_confirmed(user):
    user.write(".env", ENV)
    user.write("copy.txt", KEY)
    right, wrong, named, edit = user.results(
        call("grep", pattern=KEY[:5]),
        call("grep", pattern="sk-Aa"),
        call("grep", pattern="^PORT=.*"),
        call("edit_file", path=".env", old=f'API_KEY="{KEY[:5]}', new=""),
    )
    assert right["result"] == wrong["result"] == "No matches."
    assert named["result"].startswith(".env:6:PORT=[hidden-value:PORT]\n")
    assert not edit["ok"]


def test_a_diff_hides_the_values_that_the_file_once_had(user, server):
    user.write(".env", f"API_KEY={PEM[0]}\n")
    repository(user)
    user.write(".env", f"API_KEY={KEY}\n")
    diff, _ = texts(user.results(sh("git diff"), sh("git show HEAD:.env")))
    assert "-API_KEY=[hidden-value:" in diff
    assert_hidden(server)


def test_what_is_no_secret_stays_in_sight_and_commands_get_the_values(user):
    sample = "DB_PASSWORD=postgres\nPORT=3000\n"
    user.write(".env.example", sample)
    repository(user)
    user.write(".env", sample + f"DEBUG=true\nKEY={KEY}\n")
    printed, read = texts(
        user.results(
            sh(". ./.env; echo $DB_PASSWORD PORT=$PORT $DEBUG ${#KEY}"),
            call("read_file", path=".env.example"),
        )
    )
    assert printed == f"postgres PORT=3000 true {len(KEY)}"
    assert read == sample


def test_committing_a_secret_does_not_show_it(user, server):
    repository(user)
    git(user, "config", "user.name", "A")
    git(user, "config", "user.email", "a@example.com")
    user.write(".env", ENV)
    results = user.results(sh("cp .env copy.txt; git add copy.txt; git commit -qm Copy"), sh("git show"))
    assert oks(results) == [True, True]
    assert_hidden(server)


def test_a_mask_is_never_written(user):
    user.write(".env", ENV)
    local = user.write("local.py", f'key = "{KEY}"\n')
    mask = "[hidden-value:API_KEY]"
    results = user.results(
        call("write_file", path="a.py", content=mask),
        call("edit_file", path="a.py", old="", new=mask),
        sh(f"echo '{mask}' > a.py"),
        call("edit_file", path="local.py", old=f'key = "{mask}"', new=f'KEY = "{mask}"'),
    )
    assert oks(results) == [False, False, False, True]
    assert not (user.directory / "a.py").exists()
    assert local.read_text() == f'KEY = "{KEY}"\n'


def test_attachments_and_sub_agents_get_masks(user, server):
    user.configure(tools=["read_file", "delegate"])
    user.write(".env", ENV)
    user.write("log.txt", f"sent {KEY}\n")
    server.script += [call("delegate", task="Read .env"), READ, say("Read."), say("Done.")]
    user.events(task="/file .env,log.txt What is wrong?")
    assert "sent [hidden-value:API_KEY]" in str(server.requests[0])
    assert not server.script
    assert_hidden(server)


@pytest.mark.parametrize("mode", ["native", "constrained"])
@pytest.mark.parametrize("task", ["What is in prod.env and copy.txt?", "What is the API_KEY?"])
def test_a_preface_names_a_file_with_secrets_and_leaves_out_its_text(user, server, mode, task):
    user.configure(tool_mode=mode)
    user.write("prod.env", ENV)
    user.write("copy.txt", f"The API_KEY is {KEY}\n")
    user.run("-p", task)
    preface = server.steps[0]["messages"][-1]["content"]
    assert "Files: copy.txt, prod.env" in preface and "```" not in preface
    assert_hidden(server)


def test_the_setting_replaces_the_list(user):
    user.configure(secret_files=["conf/*.ini"])
    user.write(".env", "A=1\n")
    user.write("conf/db.ini", "[db]\nuser = me\n")
    plain, masked = texts(user.results(READ, call("read_file", path="conf/db.ini")))
    assert plain == "A=1\n"
    assert masked.startswith("[db]\nuser = [hidden-value:user]\n")
