"""With `language = "ja"`, what a person reads is Japanese, and what the model reads is not changed."""

import re
from pathlib import Path

from bench.scripted_server import call
from web_helpers import closed_url

TOP = Path(__file__).resolve().parents[3]
JAPANESE = re.compile("[\u3040-\u9fff]")
PLACEHOLDER = re.compile(r"\{\*?\}")
TOKEN = re.compile(
    r"""//[^\n]*|R"(\w*)\((?P<raw>.*?)\)\1"|"(?P<plain>(?:[^"\\\n]|\\.)*)"|'(?:[^'\\\n]|\\.){1,5}'""", re.S
)

# Their sentences are for the model, an editor's protocol or a developer, or are patterns.
NOT_FOR_PEOPLE = re.compile(
    r"src/(model/constrained|assistant/time|front/acp/(methods|server|prompt_blocks)|front/edge/tools"
    r"|speech/(sentence|transcript)|base/prompts|config/names)|make_tool"
)


def entries():
    lines = [line for file in sorted(TOP.glob("locales/ja/*.txt")) for line in file.read_text().splitlines()]
    return [line.split(" => ") for line in lines]


def literals(source):
    """Each with the code before it. Neighbours are joined, as by the compiler."""
    found, end = [], 0
    for token in TOKEN.finditer(source):
        text = (
            token["raw"]
            if token["plain"] is None
            else token["plain"].replace('\\"', '"').replace("\\n", "\n")
        )
        if text is None:
            continue
        before, end = source[end : token.start()], token.end()
        if found and not before.strip():
            found[-1][1] += text
        else:
            found.append([before, text])
    return found


def sources():
    return [file for top in ("src", "app", "include") for file in sorted((TOP / top).rglob("*.?pp"))]


def sentences_in(file):
    """Those of its messages that have no Japanese beside them."""
    found = literals(file.read_text())
    for at, (before, text) in enumerate(found):
        has_twin = any(JAPANESE.search(other) for _, other in found[max(at - 1, 0) : at + 2])
        if has_twin or re.search(r"(logic_error|static_assert|debug, *(fmt::format)?)\([^;]*$", before):
            continue
        for sentence in re.split(r"(?<=[.?]) +|\n", text):
            if re.search(r"[a-z] [a-z`{].*[^.]\.$", sentence) and not sentence.startswith("--"):
                yield sentence[:-1]


def sentences_of_failures():
    """The first line of a prompt that is thrown is also the cause that the user is shown."""
    parts = "".join("\n" + file.read_text() for file in TOP.glob("prompts/*.txt")).split("\n=== ")[1:]
    first_lines = {name: line for name, line, *_ in map(str.splitlines, parts)}
    for file in sources():
        for thrown in re.findall(r"(?:throw |Error[({]|refuse\w*\(|fail\w*\()[^;]*", file.read_text()):
            for name in re.findall(r'"([a-z_.]+)"', thrown):
                for sentence in re.split(r"(?<=[.?]) +", first_lines.get(name, "")):
                    yield file, sentence.removesuffix(".").replace("{{", "{")


def test_no_message_is_missing_from_the_catalogues():
    keys = [english for english, _ in entries()]
    all_keys = "\n".join(keys)
    shapes = [re.compile(".*".join(map(re.escape, PLACEHOLDER.split(key)))) for key in keys if len(key) > 16]

    def is_there(sentence):
        parts = [part.strip(" :,()") for part in re.split(r"\$?\{[^ ]*\}", sentence)]
        forms = {sentence, sentence.removeprefix("{} ")}  # which may be another message
        return all(part in all_keys for part in parts) or any(
            shape.fullmatch(form) for shape in shapes for form in forms
        )

    messages = [
        (file, sentence)
        for file in sources()
        if not NOT_FOR_PEOPLE.search(str(file))
        for sentence in sentences_in(file)
    ]
    missing = [
        f"{file.relative_to(TOP)}: {sentence}"
        for file, sentence in [*messages, *sentences_of_failures()]
        if not is_there(sentence)
    ]
    assert not missing, "\n".join(missing)


def test_each_entry_is_one_sentence_and_keeps_its_values():
    keys = [english for english, _ in entries()]
    assert len(set(keys)) == len(keys)
    for english, japanese in entries():
        assert ". " not in english and not english.endswith("."), english
        numbers = sorted(map(int, re.findall(r"\{(\d)\}", japanese)))
        assert numbers == list(range(1, len(PLACEHOLDER.findall(english)) + 1)), english


def test_the_help_of_every_command_is_japanese(user):
    user.configure(language="ja")
    unseen = [[]]
    while unseen:
        command = unseen.pop()
        assert len(command) <= 2, "a command shows its parent's help"
        shown = user.run(*command, "--help").stdout
        assert "使い方" in shown
        assert not re.search(r"(?<![-\w])[A-Za-z][a-z]+ [a-z]+ [a-z]+", re.sub("使い方.*", "", shown)), shown
        listed = shown.partition("\nコマンド:\n")[2]
        unseen += [[*command, name] for name in re.findall(r"^  ([a-z]+)  ", listed, re.M)]
        assert command or len(unseen) > 10


def test_errors_warnings_and_the_doctor_are_japanese(user):
    user.configure(language="ja", tempratur=1)
    done = user.run("-p", "/file missing.csv 読んで")
    assert "不明なキー `tempratur` は無視します。いちばん近いキーは `temperature` です。" in done.stderr
    assert f"ファイル {user.directory}/missing.csv がありません。" in done.stderr
    with closed_url() as url:
        user.configure(language="ja", base_url=url)
        found = user.run("doctor").stdout
    assert f"サーバー: {url} でモデルサーバーが応答しません" in found and "サンドボックス: " in found
    assert "記憶 7 はありません。" in user.run("memory", "show", "7").stderr


def test_why_a_call_failed_is_japanese(user, server):
    user.configure(language="ja")
    server.script = [call("read_file", path="none.txt"), call("read_file", path="a", limit=[])]
    shown = user.run("-p", "Go.").stderr
    assert "none.txt は存在しません。" in shown
    assert "read_file の引数「limit」はinteger 型でなければなりません。" in shown


def test_the_model_reads_english(user, server):
    user.configure(language="ja")
    user.write("old.xls", b"\xd0\xcf\x11\xe0" + bytes(100))
    server.script = [call("read_file", path="old.xls")]
    assert "old.xls は古い形式の Office 文書" in user.run("-p", "Go.").stderr
    assert "old.xls is an Office document in the old format" in server.steps[1]["messages"][-1]["content"]
