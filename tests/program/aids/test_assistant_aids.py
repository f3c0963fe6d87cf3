"""What a weak model gets when its tools are an assistant's."""

import re
import threading

import pytest

from bench.scripted_server import say
from edge_helpers import Rig
from grammar_steps import action, choices, first_step, message_of, root_rule
from harness import of_type
from web_helpers import Site, held

pytestmark = pytest.mark.usefixtures("without_native_calls")


def examples_in(step):
    return "\n".join(message["content"] for message in step["messages"][1:-1])


def test_only_the_examples_of_offered_tools_are_shown(user):
    user.configure(tools=["remind"])
    shown = examples_in(first_step(user, "Hello."))
    assert "Action: remind " in shown and "remember" not in shown and "Good morning" not in shown


def test_a_coder_is_shown_none_of_them(user):
    assert not any(
        word in examples_in(first_step(user, "Hello.")) for word in ["remind", "Good morning", "bees"]
    )


def test_a_fact_is_one_line(user, server):
    user.configure(tools=[], **{"memory.enabled": True})
    server.script.append(action("remember The user has a cat."))
    assert of_type(user.events(), "tool_started")[0]["arguments"] == {"content": "The user has a cat."}


def test_memory_is_not_written_for_a_question_nor_searched_for_what_is_shown(user, server):
    user.configure(tools=[], **{"memory.enabled": True})
    server.script.append(action("remember The user's cat is called Mochi."))
    for task in ["I have a pet.", "What is my cat called?", "Where is Peru?"]:
        user.events(task=task)
    open_to = [choices(step) & {"remember", "recall"} for step in server.steps]
    assert open_to == [{"remember", "recall"}, set(), set(), {"recall"}]


@pytest.mark.parametrize(
    ("task", "held_to"),
    [
        ("Read http://a.test/x?y=1.", '"http://a.test/x?y=1"'),
        ("(see https://a.test/x)", '"https://a.test/x" | "https://a.test/x)"'),
        ("https://a.test/xを要約して", '"https://a.test/x" | "https://a.test/xを要約して"'),
    ],
)
def test_fetch_page_is_held_to_the_addresses_of_the_request(user, task, held_to):
    user.configure(tools=["fetch_page"])
    assert f'"fetch_page" (" " ({held_to}))' in root_rule(first_step(user, task))


def test_a_sub_agent_for_it_gets_the_request_itself(user):
    user.configure(tools=["fetch_page"], subagent_tools=["fetch_page"])
    step = first_step(user, "How tall is it?\nhttp://a.test/x")
    assert '"fetch_page" (" " ("How tall is it? http://a.test/x"))' in root_rule(step)
    assert "Action: fetch_page Summarise" in examples_in(step)


def test_any_address_may_be_fetched_once_the_named_page_is_read(user, server):
    user.configure(tools=["fetch_page", "write_file"], **{"web.allow_hosts": [f"127.0.0.1:{server.port}"]})
    url = f"http://127.0.0.1:{server.port}/health"
    server.script.append(action(f"fetch_page {url}"))
    assert of_type(user.events(task=f"Summarise {url}"), "tool_finished")[0]["ok"]
    assert choices(server.steps[1]) == {"fetch_page", "write_file", "answer"}
    assert url not in root_rule(server.steps[1])


@pytest.mark.parametrize(
    ("task", "only_reads"),
    [
        ("What's on my list?", True),
        ("Can you add milk?", False),
        ("リストには何がある？", True),
        ("何か甘いものを足してくれる？", False),
        ("いつもの牛乳を足してくれる？", False),
        ("What colour is my bicycle?", True),
        ("When is my next reminder?", True),
        ("How old is my cat?", True),
        ("How about adding milk?", False),
        ("卵はいくつある？", True),
        ("卵をいくつか足してくれる？", False),
        ("When it is five, could you tell me to leave?", False),
        ("When it is five, remind me to leave, OK?", False),
        ("What about six instead?", False),
        ("何時でもいいから、明日知らせてもらえる？", False),
    ],
)
def test_a_question_of_fact_changes_no_list_reminder_or_memory(user, task, only_reads):
    user.configure(tools=["manage_state", "remind"], **{"memory.enabled": True})
    step = first_step(user, task)
    assert ('"manage_state" (" " ("list"))' in root_rule(step)) is only_reads
    assert ('"remind" (" " ("list"))' in root_rule(step)) is only_reads
    assert ("update_memory" not in choices(step)) is only_reads


def last_step_of_chat(user, *messages):
    user.events(task=messages[0])
    for message in messages[1:]:
        user.events("--continue", task=message)
    return user.server.steps[-1]


@pytest.mark.parametrize(
    ("last", "settings", "is_repeated"),
    [
        ("What is my dog called?", {}, True),
        ("Write a poem about what my dog is called.", {}, False),
        ("What is my dog called?", {"aids_off": ["memory_context"]}, False),
        ("What is my dog called?", {"tool_mode": "prompt"}, False),
    ],
)
def test_what_was_told_is_repeated_beside_a_question_of_fact(user, last, settings, is_repeated):
    user.configure(tools=[], **{"memory.enabled": True}, **settings)
    step = last_step_of_chat(user, "My dog is called Biscuit.", "Is my dog called Rex?", last)
    assert ("Biscuit" in message_of(step)) is is_repeated
    assert "Rex" not in message_of(step)


@pytest.mark.parametrize(
    ("question", "may_list"),
    [("What is my dog called?", False), ("What is my dog called on the list?", True)],
)
def test_a_question_that_memory_bears_on_starts_with_no_listing(user, question, may_list):
    user.configure(tools=["manage_state", "remind"], **{"memory.enabled": True})
    step = last_step_of_chat(user, "My dog is called Biscuit.", question)
    assert "Biscuit" in message_of(step)
    assert [tool in choices(step) for tool in ["manage_state", "remind"]] == [may_list, may_list]


def test_a_question_of_fact_gets_two_listings(user, server):
    user.configure(tools=["manage_state", "remind"])
    server.script += [action("remind list"), action("manage_state list")]
    user.events(task="What is due?")
    assert [len(choices(step) & {"manage_state", "remind"}) for step in server.steps] == [2, 2, 0]


def test_a_question_of_fact_fetches_nothing_until_an_address_is_given(user, server):
    user.configure(tools=["fetch_page"])
    user.events(task="Where do I work?")
    for task in ["What is new on a.test?", "My page is http://a.test/me", "Where do I work?"]:
        user.events("--continue", task=task)
    assert ["fetch_page" in choices(step) for step in server.steps] == [False, True, True, True]


def test_what_is_typed_during_a_question_lifts_its_holds(user, server):
    user.configure(tools=["remind"])
    go_on = threading.Event()
    server.script.append(held(go_on, "Thought: Done.\nAnswer: Six."))
    with Site(user) as site:
        conversation = site.new_conversation()
        stream = site.stream(conversation)
        site.do(conversation, "messages", text="When is dinner?")
        stream.until("text")
        site.do(conversation, "messages", text="Call me then.")
        go_on.set()
        stream.until("turn_finished")
    assert ['"remind" (" " ("list"))' in root_rule(step) for step in server.steps] == [True, False]


@pytest.mark.parametrize("others", [[], ["run_command", "manage_state"]])
def test_an_order_for_a_reminder_gives_the_first_step_its_time(user, server, others):
    user.configure(tools=["remind", *others])
    server.script.append(action("remind in 30 minutes\ntext: Stretch."))
    events = user.events(task="Remind me in 30 minutes to stretch.")
    assert of_type(events, "tool_finished")[0]["ok"]
    first, second = server.steps
    assert choices(first) >= {
        "remind",
        "answer",
        *others,
    } and '"remind" (" " ("in 30 minutes"))' in root_rule(first)
    assert "repeat" not in root_rule(first) and "in 30 minutes" not in root_rule(second)


@pytest.mark.parametrize("settings", [{"aids_off": ["steer_grammar"]}, {"subagent_tools": ["remind"]}])
def test_it_is_not_held_without_the_aid_or_the_real_tool(user, settings):
    user.configure(tools=["remind"], **settings)
    assert "in 30 minutes" not in root_rule(first_step(user, "Remind me in 30 minutes to stretch."))


@pytest.mark.parametrize(
    ("instructions", "greeting"),
    [
        ("あなたはメイドです。ていねいに答えます。", "おはよう"),
        ("You are こはる, a maid who answers politely at all times.", "Good morning"),
    ],
)
def test_an_assistants_examples_are_in_the_language_of_its_instructions(user, instructions, greeting):
    user.write("AGENTS.md", instructions)
    user.configure(tools=["remind"], **{"memory.enabled": True})
    shown = examples_in(first_step(user, "Hello."))
    assert [word for word in ["おはよう", "Good morning"] if word in shown] == [greeting]
    assert shown.count("Action: remind ") == 1


def test_only_in_a_voice_session_do_the_examples_mark_their_emotion(user, server):
    with Rig(user) as rig:
        daemon = rig.start(tools=["remind"])
        rig.type(rig.device().activate(features=["text"]), "Hello.")
        daemon.chat("Hello.")
    spoken, written = (re.findall(r"Answer: (.)", examples_in(step)) for step in server.steps[:2])
    assert set(spoken) == {"["} and written and "[" not in written


def test_a_sentence_is_no_title(user, server):
    user.configure(workdir="workspace")
    server.aside = lambda _: say("I am writing a Python script that plots the two waves")
    assert of_type(user.events(task="Plot waves"), "conversation_started")[0]["title"] == "Plot waves"


@pytest.mark.parametrize(
    ("task", "offered", "settings", "title"),
    [
        ("Plot the two waves", "Wave plot", {}, "Wave plot"),
        ("Plot the two waves", "Bee keeping", {}, "Plot the two waves"),
        ("Plot the two waves", "Bee keeping", {"aids_off": ["examples"]}, "Bee keeping"),
        ("正弦波のグラフを描いて", "正弦波のグラフ", {}, "正弦波のグラフ"),
    ],
)
def test_beside_examples_a_title_must_come_from_the_request(user, server, task, offered, settings, title):
    user.configure(workdir="workspace", **settings)
    server.aside = lambda _: say(offered)
    assert of_type(user.events(task=task), "conversation_started")[0]["title"] == title
