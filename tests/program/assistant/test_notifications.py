"""The outbox and its channels, against receivers of our own on loopback."""

import json
import signal
import sys

import pytest

from assistant_helpers import Receiver, add, notifications, wait_for_announced
from bench.scripted_server import call
from harness import wait_for
from web_helpers import Site


def notify(user, settings, **arguments):
    user.configure(tools=["notify_user"], **settings)
    (result,) = user.results(call("notify_user", **arguments))
    return result


def test_with_no_daemon_the_tool_posts_and_the_next_daemon_records(user):
    with Receiver() as receiver:
        settings = {
            "notify.webhook_url": f"{receiver.url}/hook",
            "notify.ntfy_url": f"{receiver.url}/my-topic",
        }
        result = notify(user, settings, message="終わりました\r\nX-Extra: 1", title="報告", level="High")
        assert result["result"] == "Sent."
        with Site(user, "daemon") as daemon:
            assert wait_for_announced(daemon) == ["終わりました\nX-Extra: 1"]
    ntfy, webhook = receiver.posts
    message = {"title": "報告", "message": "終わりました\nX-Extra: 1"}
    assert (ntfy.target, ntfy.body) == ("/", message | {"topic": "my-topic", "priority": 4})
    assert webhook.target == "/hook" and webhook.body.items() >= (message | {"level": "warning"}).items()
    assert "X-Extra" not in ntfy.headers


def test_text_never_becomes_a_mention(user):
    with Receiver() as receiver:
        notify(user, {"notify.webhook_url": f"{receiver.url}/api/webhooks/1/token"}, message="@everyone")
        notify(user, {"notify.webhook_url": f"{receiver.url}/services/T1/B1/token"}, message="<!channel>")
    discord, slack = (post.body for post in receiver.posts)
    assert discord["content"] == "@everyone" and discord["allowed_mentions"] == {"parse": []}
    assert slack["text"] == "&lt;!channel&gt;"


def test_with_nowhere_to_send_the_model_is_told_that_it_waits(user):
    assert "waits until you start" in notify(user, {}, message="Done")["result"]


def test_a_failure_is_retried_with_the_same_key(user):
    with Receiver(503) as receiver:
        user.configure(**{"notify.webhook_url": f"{receiver.url}/hook"})
        with Site(user, "daemon") as daemon:
            add(user, "1s", "stretch")
            first, second = receiver.wait_for_posts(2)
            wait_for(lambda: notifications(daemon)[0]["undelivered"] == [])
    assert first.body == second.body and len(receiver.posts) == 2


def test_a_refusal_is_shown_without_the_secret(user):
    with Receiver(404) as receiver:
        user.configure(**{"notify.webhook_url": f"{receiver.url}/hook/s3cret"})
        with Site(user, "daemon") as daemon:
            add(user, "1s", "stretch")
            wait_for(lambda: "HTTP 404" in json.dumps(notifications(daemon)))
            shown = json.dumps(notifications(daemon))
    assert "given up" in daemon.output and "s3cret" not in daemon.output + shown
    kept = (user.home / ".local/share/local-automata").glob("schedule.sqlite*")
    assert b"s3cret" not in b"".join(path.read_bytes() for path in kept)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_silent_channel_holds_up_nothing_and_is_owed_its_messages_after_a_restart(user, how):
    with Receiver() as receiver:
        receiver.answers.clear()
        user.configure(**{"notify.webhook_url": f"{receiver.url}/hook"})
        with Site(user, "daemon") as daemon:
            add(user, "1s", "first")
            add(user, "1s", "second")
            wait_for_announced(daemon, 2)
            receiver.wait_for_posts()
            daemon.stop(how)
        receiver.answers.set()
        with Site(user, "daemon"):
            posts = receiver.wait_for_posts(3)
    assert [post.body["message"].split()[0] for post in posts] == ["first", "first", "second"]


@pytest.mark.skipif(sys.platform == "darwin", reason="a Mac has osascript instead")
def test_on_the_desktop_text_is_no_option_and_no_markup(user):
    user.env["PATH"] = f"{user.directory}:{user.directory.parent}/bin"
    user.write("notify-send", "#!/bin/sh\n").chmod(0o755)  # which the model could have written
    missing = notify(user, {"notify.desktop": True}, message="first")
    assert "libnotify-bin" in missing["result"]

    user.write(
        "../bin/notify-send", f'#!/bin/sh\nprintf "%s\\n" "$@" > "{user.directory}/arguments"\n'
    ).chmod(0o755)
    notify(user, {"notify.desktop": True}, message="<b>C:\\new</b> $(x)", title="--wait", level="urgent")
    arguments = (user.directory / "arguments").read_text().splitlines()
    assert arguments[1:] == ["--urgency=critical", "--", "--wait", "&lt;b&gt;C:\\\\new&lt;/b&gt; $(x)"]
