import sqlite3
import threading
from contextlib import closing
from functools import partial

import pytest

from bench.memory_embedder import EmbeddingServer
from bench.scripted_server import call
from launching import CACHE, HAS_ENGINE, MODELS, free_port, gguf, launch_fixture  # noqa: F401
from memory_helpers import by_topic, memory_fixture  # noqa: F401

NOTES = ["猫の名前はモチ", "来週は歯医者", "I drive a Honda"]


@pytest.fixture
def embedder(memory):
    with EmbeddingServer(by_topic) as server:
        memory.configure({"embedding_url": server.url})
        yield server


def test_meaning_and_words_both_find(memory, embedder):
    memory.load(*NOTES, "Invoice 8841")
    assert memory.search("kitten") == [NOTES[0]]
    assert sorted(memory.search("teeth 8841")) == ["Invoice 8841", NOTES[1]]
    assert NOTES[0] in memory.turn("What do I call my kitten?")
    assert "Recalled" not in memory.turn("Write a poem.")


def test_a_turns_vectors_are_made_as_it_ends(memory, user, embedder):
    user.results(call("remember", content=NOTES[0]))
    assert {NOTES[0], "Do it.", "Done."} <= set(embedder.texts)


def test_a_model_for_which_all_texts_are_alike_recalls_no_more(memory, embedder):
    embedder.embed = lambda text: [value + 1.2 for value in by_topic(text)]  # unrelated texts score 0.8
    memory.load(*NOTES)
    asked = memory.turn("What do I call my kitten?")
    assert [note in asked for note in NOTES] == [True, False, False]


@pytest.mark.parametrize("size", [1000, 768])
def test_another_model_behind_the_same_name_gets_new_vectors(memory, embedder, size):
    memory.load(*NOTES)
    embedder.embed = partial(by_topic, model=1, size=size)
    assert memory.search("kitten") == [NOTES[0]]


@pytest.mark.parametrize(
    "reply", [(500, {}), (404, {}), (200, {"data": []}), (200, {"data": [{"embedding": [[1]]}] * 2}), None]
)
def test_words_go_on_while_the_server_fails_and_vectors_catch_up(memory, user, embedder, reply):
    embedder.reply = reply
    memory.configure({"embedding_url": embedder.url if reply else f"http://127.0.0.1:{free_port()}"})
    memory.load(*NOTES)
    done = user.run("memory", "search", "Honda")
    assert NOTES[2] in done.stdout and done.stderr.count("by words alone") == 1
    embedder.reply = None
    memory.configure({"embedding_url": embedder.url.removesuffix("/v1")})
    assert memory.search("kitten") == [NOTES[0]]


def test_a_server_that_hangs_is_given_up_and_not_asked_at_the_next_turn(memory, user, server, embedder):
    memory.load(*NOTES)
    over = threading.Event()
    embedder.texts.clear()
    embedder.embed = lambda _: over.wait(60) and [1]
    done = user.run(input="Honda?\nSecond\n")
    over.set()
    assert done.returncode == 0 and len(server.steps) == 2 and NOTES[2] in str(server.steps[0])
    assert "Honda?" in embedder.texts and "Second" not in embedder.texts


def test_a_server_that_is_too_slow_for_turns_still_serves_searches(memory, user, server, embedder):
    memory.load(*NOTES)
    over = threading.Event()
    embedder.embed = lambda text: (text != "Done." or over.wait(60)) and by_topic(text)
    done = user.run(input="Hello\nMy kitten?\n")
    over.set()
    assert done.returncode == 0 and NOTES[0] in str(server.steps[1]) and embedder.texts.count("Done.") == 1


def test_a_text_that_the_server_refuses_is_shortened_or_passed_over(memory, embedder):
    def fussy(text):
        if len(text) > 300 or "poison" in text:
            raise ValueError("input is too large")
        return by_topic(text)

    embedder.embed = fussy
    long = "My kitten " + "sleeps " * 200
    memory.load(NOTES[2], long, "poison")
    assert (memory.search("猫"), memory.search("car"), memory.search("poison")) == (
        [long],
        [NOTES[2]],
        ["poison"],
    )


def test_an_edit_replaces_the_vector_and_forgetting_erases_it(memory, embedder):
    memory.load(*NOTES)
    memory.run("edit", "1", "My teeth hurt")
    assert memory.search("kitten") == []
    with closing(sqlite3.connect(memory.store)) as daemon:
        vector, block = daemon.execute(
            "SELECT bytes, slots FROM vectors, sign_blocks WHERE memory = 3"
        ).fetchall()[0]
        traces = [vector, block[len(block) // 64 * 3 :]]
        assert all(trace[:40] in memory.stored_bytes() for trace in traces)
        memory.run("forget", "3")
        assert not any(trace[:40] in memory.stored_bytes() for trace in traces)


def test_the_chat_servers_key_goes_to_no_other_server(memory, user, embedder):
    user.env["KEY"] = "secret"
    memory.configure({"embedding_url": embedder.url}, api_key_env="KEY")
    memory.add("One")
    assert "Authorization" not in embedder.headers
    memory.configure({"embedding_model": "nomic-embed-text"}, api_key_env="KEY", base_url=embedder.url)
    memory.add("Two")
    assert embedder.headers["Authorization"] == "Bearer secret" and "search_document: Two" in embedder.texts


def test_auto_start_starts_an_embedding_server_and_stops_it(memory, launch):
    launch.install_fake("llama-server", "fake_embedding_server.py")
    memory.configure({"embedding_url": launch.url, "embedding_model": str(launch.model)}, auto_start=True)
    memory.load(*NOTES)
    assert "--embeddings" in launch.starts[0]["arguments"] and launch.flag("--model") == str(launch.model)
    launch.wait_for_engine_to_end()


def test_an_embedding_server_that_will_not_start_is_explained(memory, user, launch):
    launch.model.write_bytes(gguf(crash="failed to allocate"))
    memory.configure({"embedding_url": launch.url, "embedding_model": str(launch.model)}, auto_start=True)
    done = user.run("-p", "Hello")
    assert done.returncode == 0 and "out of memory" in done.stderr and len(launch.starts) == 1


REAL_MODEL = MODELS / "paraphrase-multilingual-MiniLM-L12-v2-F16.gguf"


@pytest.mark.real_model
@pytest.mark.skipif(
    not (HAS_ENGINE and REAL_MODEL.exists()),
    reason="llama-server or the embedding model is missing; `./check real` gets them",
)
def test_an_english_question_finds_a_japanese_memory(memory, user):
    user.env["XDG_CACHE_HOME"] = str(CACHE)
    url = f"http://127.0.0.1:{free_port()}/v1"
    memory.configure({"embedding_url": url, "embedding_model": str(REAL_MODEL)}, auto_start=True)
    dentist = "来週の火曜に歯医者の予約がある"
    memory.load("猫の名前はモチ", dentist, "妹はピーナッツのアレルギーがある", "㌔" * 2000, "家賃は月13万円")
    assert memory.search("When is my dentist appointment?")[0] == dentist
