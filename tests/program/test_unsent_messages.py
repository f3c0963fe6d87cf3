"""A message that the HTTP API has accepted outlives the process, also before its turn has begun."""

import base64
import signal

import pytest

from store_helpers import data_folder
from web_helpers import Site, closed_url, endless


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_those_that_were_waiting_are_offered_again(user, server, how):
    server.script.append(endless())
    attached = {"name": "memo.txt", "data": base64.b64encode(b"cherry").decode()}
    with Site(user, "daemon") as daemon:
        stream = daemon.stream("main")
        daemon.do("main", "messages", text="Talk.")
        stream.until("text")
        daemon.do("main", "messages", text="りんご")
        daemon.do("main", "messages", text="banana", attachments=[attached])
        daemon.stop(how)
    with Site(user, "daemon") as daemon:
        stream = daemon.stream("main")
        refused = stream.until("snapshot")["state"]["refused"]
        assert (refused["text"], refused["attachments"]) == ("りんご\n\nbanana", ["memo.txt"])
        daemon.do("main", "retry")
        stream.until("turn_finished")
    assert all(word in server.steps[-1]["messages"][-1]["content"] for word in ("りんご", "banana", "cherry"))
    assert not list((data_folder(user) / "unsent").iterdir())


def test_the_first_of_a_new_conversation_is_kept_until_that_is_deleted(user):
    with closed_url() as url:
        user.configure(base_url=url)
        with Site(user) as site:
            conversation = site.new_conversation()
            site.do(conversation, "messages", text="apple")
            site.stop(signal.SIGKILL)
        with Site(user) as site:
            assert site.snapshot(conversation)["state"]["refused"]["text"] == "apple"
            site.call("DELETE", f"/api/conversations/{conversation}")
    assert not list((data_folder(user) / "unsent").iterdir())
