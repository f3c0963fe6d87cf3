"""Staying within the model's window."""

import itertools
import re

import pytest

import model_servers
from bench.scripted_server import Reply, call, llama_routes, refuse, say
from harness import of_type
from model_servers import (
    FORMS,
    asks_for_summary,
    assert_extends,
    assert_strict,
    notices,
    summarising,
    text_of,
    within_window,
)

TASK = "Read every file.\n  Leave b.txt alone, whatever it says. " + "Take care. " * 20 + "That is all."


def prose(size):
    return " ".join(f"word{n}" for n in range(size))[:size]


def reads(user, count, size=1500, form=FORMS["native"]):
    return [form.read(user.write(f"{n}.txt", f"{n}: {prose(size)}").name) for n in range(count)]


def summaries(server):
    return [step for step in server.steps if asks_for_summary(step)]


@pytest.mark.parametrize(("name", "count"), [("native", 200), ("prompt", 40), ("schema", 40)])
def test_a_long_task_completes_in_a_small_window(user, server, name, count):
    form, refused = FORMS[name], []
    user.configure(max_steps=250, tool_mode=form.mode)
    server.routes = form.routes(8192)
    model = summarising([*reads(user, count, form=form), form.answer("All read.")], form=form)
    server.otherwise = within_window(8192, model, refused)
    events = user.events(task=TASK)
    assert (events[-1]["answer"], len(of_type(events, "tool_finished")), refused) == ("All read.", count, [])
    assert 0 < len(summaries(server)) <= count / 6
    for earlier, later in itertools.pairwise(server.steps):
        assert_strict(later)
        assert TASK in text_of(later)
        assert model_servers.tokens_in(later) + later["max_tokens"] <= 8192
        if not asks_for_summary(earlier):
            assert_extends(later, earlier)


@pytest.mark.parametrize("summary", ["Half is read.", ""])
def test_compaction_keeps_the_request_the_plan_and_the_date(user, server, summary):
    user.configure(planning=True)
    server.routes = llama_routes(4096)
    user.events(task="Bake a cake.")
    plan = call("update_plan", plan="[x] List the files\n[ ] Read them")
    server.otherwise = summarising([plan, *reads(user, 14), say("All read.")], summary)
    events = user.events("--continue", task=TASK)
    assert events[-1]["answer"] == "All read." and len(summaries(server)) >= 2
    assert [item["state"] for item in of_type(events, "plan")[0]["items"]] == ["done", "pending"]
    notes = server.steps[-1]["messages"][1]["content"]
    assert TASK in notes and "[ ] Read them" in notes and summary in notes
    assert re.search(r"finished.*\n- Bake a cake\.", notes) and re.search(r"\d{4}-\d\d-\d\d", notes)


def test_a_request_that_was_stopped_is_not_called_finished(user, server):
    user.configure(max_steps=1)
    server.routes = llama_routes(8192)
    server.otherwise = summarising([*reads(user, 30), say("All read.")])
    assert user.events(task=TASK)[-1]["status"] == "limited"
    user.configure()
    user.events("--continue", task="Go on.")
    notes = server.steps[-1]["messages"][1]["content"]
    assert summaries(server) and TASK in notes and "finished" not in notes


def test_a_long_request_does_not_cost_a_summary_at_every_step(user, server):
    server.routes = llama_routes(8192)
    server.otherwise = within_window(8192, summarising([*reads(user, 4, size=50), say("Read.")]), [])
    assert user.events(task=prose(22000))[-1]["answer"] == "Read."
    assert not summaries(server)


OVERFLOWS = {
    "llama-server": refuse(
        400, {"error": {"type": "exceed_context_size_error", "message": "too long", "n_ctx": 4096}}
    ),
    "lm-studio": refuse(
        400, {"error": "Trying to keep the first 5000 tokens, with a context length of only 4096 tokens"}
    ),
    "lm-studio-mlx": Reply([b'data: {"error":{"message":"Context size has been exceeded"}}\n\n']),
    "lm-studio-empty": Reply(),
    "ollama": refuse(500, {"error": {"message": "no user query found in messages"}}),
}


@pytest.mark.parametrize("wording", OVERFLOWS)
def test_each_form_of_overflow_is_met_with_a_summary(user, server, wording):
    server.routes = model_servers.unknown()
    server.otherwise = summarising([*reads(user, 4, size=4500), OVERFLOWS[wording], say("All read.")])
    events = user.events(task=TASK)
    assert events[-1]["answer"] == "All read." and len(summaries(server)) == 1
    assert TASK in text_of(server.steps[-1]) and len(text_of(server.steps[-1])) < 8000


def test_a_window_smaller_than_was_claimed_is_learnt_and_the_summary_made_to_fit(user, server):
    refused = []
    server.otherwise = within_window(4096, summarising([*reads(user, 12, size=5000), say("Read.")]), refused)
    events = user.events()
    assert (events[-1]["answer"], of_type(events, "reply_finished")[-1]["window"]) == ("Read.", 4096)
    assert len(refused) == 1


def test_an_overflow_never_widens_the_window(user, server):
    server.routes, server.script = model_servers.ollama(4096), [OVERFLOWS["ollama"]]
    done = user.run(input=prose(30000) + "\n/context\n")
    assert "/4096" in done.stdout


def test_a_request_that_can_never_fit_fails_with_the_remedy(user, server):
    server.otherwise = within_window(4096, lambda _: say("Hi."), [])
    done = user.run("-p", prose(30000))
    assert done.returncode == 1 and "--ctx-size" in done.stderr


@pytest.mark.parametrize(
    "message",
    [
        "maximum context length is 8192 tokens. You requested 8192 output tokens and at least 1 input tokens",
        "max_tokens=9000 cannot be greater than max_model_len",
    ],
)
def test_a_reply_limit_that_is_too_high_is_lowered_with_no_summary(user, server, message):
    def vllm(body):
        fits = body["max_tokens"] + model_servers.tokens_in(body) <= 8192
        return say("Fits.") if fits else refuse(400, {"error": {"message": message}})

    server.routes, server.script, server.otherwise = model_servers.unknown(), [call("list_dir")], vllm
    assert user.events()[-1]["answer"] == "Fits."
    assert not summaries(server)


@pytest.mark.parametrize("reply", [Reply([{"content": "Hm."}], prompt_tokens=2050), Reply()])
def test_input_that_is_silently_dropped_is_warned_of(user, server, reply):
    server.routes, server.script = model_servers.ollama(4096), [reply]
    assert "OLLAMA_CONTEXT_LENGTH" in notices(user.events(task=prose(36000)))


@pytest.mark.parametrize(("setting", "limit"), [(None, 24000), (6000, 6000)])
def test_a_server_that_takes_any_length_is_held_to_a_limit(user, server, setting, limit):
    user.configure(max_context_chars=setting)
    server.routes = model_servers.mlx_lm()
    server.otherwise = summarising([*reads(user, 20, size=3000), say("All read.")])
    assert user.events()[-1]["answer"] == "All read."
    system = len(server.steps[0]["messages"][0]["content"])
    assert (
        max(len(text_of(step)) for step in server.steps if not asks_for_summary(step)) < system + limit + 100
    )
    assert all(first.answered <= second.arrived for first, second in itertools.pairwise(server.received))


def test_japanese_is_counted_before_the_server_has_to_refuse_it(user, server):
    refused = []
    server.routes = llama_routes(4096)
    server.otherwise = within_window(4096, summarising(itertools.repeat(say("はい。"))), refused)
    done = user.run(input=("吾輩は猫である。" * 250 + "\n") * 3)
    assert (done.returncode, refused) == (0, []) and summaries(server)


def test_the_count_of_the_server_outweighs_the_estimate(user, server):
    server.routes = llama_routes(8192)
    first, second = reads(user, 2)
    second.prompt_tokens = 6500
    server.otherwise = summarising([first, second, say("Read.")])
    user.events()
    assert len(summaries(server)) == 1


def test_compact_and_context_in_the_chat(user, server):
    server.otherwise = summarising([say(prose(20000)), say("Still here.")], "A long tale was told.")
    done = user.run(input="/compact\nTell a tale.\n/context\n/compact\n/context\nAnd then?\n")
    assert done.returncode == 0 and "too little history" in done.stdout
    assert re.findall(r"Summaries: (\d)", done.stdout) == ["0", "1"] and "/32768" in done.stdout
    asked, summary, after = server.steps
    assert_extends(summary, asked)
    assert_strict(after)
    assert "A long tale was told." in text_of(after) and "word7" not in text_of(after)

    server.script = [say("Yes.")]
    user.events("--continue")
    assert_extends(server.steps[-1], after)
