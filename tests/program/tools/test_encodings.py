"""A file in another encoding reads as a clean one does, and keeps its bytes through an edit."""

import os
import subprocess

import pytest

from attachment_files import pdf
from bench.scripted_server import call
from model_servers import last_text
from tool_helpers import oks, texts, typed

JAPANESE = "日付,品名,数量\n2027/1/5,りんご,3\n2027/1/6,表計算ソフト,5\n2027/1/7,みかん,8\n"
WINDOWS = "氏名,カナ,区分\n髙橋 一郎,ﾀｶﾊｼ ｲﾁﾛｳ,①\n山﨑 花子,ﾔﾏｻｷ ﾊﾅｺ,②\n佐藤 次郎,ｻﾄｳ ｼﾞﾛｳ,③\n"
WESTERN = "item,price\nCafé au lait,£3\nCrème brûlée,£5\nIt’s on the house,€0\n"
SOURCE = "int a;\n" * 2 + "// 合計を表示する。\n" + "/* the end of the line */\n" * 300

SAVED = pytest.mark.parametrize(
    ("text", "codec", "end"),
    [
        (JAPANESE, "cp932", "\r\n"),
        (WINDOWS, "cp932", "\r\n"),
        (SOURCE, "cp932", "\n"),
        (JAPANESE, "euc-jp", "\n"),
        (SOURCE, "euc-jp", "\n"),
        (JAPANESE, "utf-16", "\r\n"),
        (WESTERN, "utf-16-be", "\n"),
        ("one,two,three\nfour,5\nsix,7\n", "utf-16-le", "\r\n"),
        (WESTERN, "windows-1252", "\r\n"),
        (JAPANESE, "utf-8", "\r"),
        (JAPANESE, "cp932", "\r"),
    ],
    ids=range(11),
)


def saved(text, codec, end):
    return text.replace("\n", end).encode(codec)


@SAVED
def test_it_is_read_searched_and_edited(user, text, codec, end):
    file = user.write("a.csv", saved(text, codec, end))
    third = text.split("\n")[2]
    whole, line, found, edited = texts(
        user.results(
            call("read_file", path="a.csv", limit=3),
            call("read_file", path="a.csv", offset=3, limit=1),
            call("grep", pattern=f"^{third}$"),
            call("edit_file", path="a.csv", old=third, new=f"x{third}\nnew"),
        )
    )
    assert whole.startswith(text[: text.index(third)]) and line.startswith(third + "\n")
    assert found == f"a.csv:3:{third}\n"
    assert file.read_bytes() == saved(text.replace(third, f"x{third}\nnew"), codec, end), edited
    if codec != "utf-8":
        told = whole.split('encoding="')[1].split('"')[0]
        assert file.read_text(told).startswith(text.split("\n")[0] + "\n")
    assert f"+x{third}" in typed(user, "/diff")


@SAVED
def test_it_is_attached_and_piped_in(user, server, text, codec, end):
    text = "".join(text.splitlines(keepends=True)[:8])
    user.write("a.csv", saved(text, codec, end))
    user.events(task="/file a.csv Sum up.")
    piped = saved(text, codec, end)
    subprocess.run(user.command("-p", "Sum."), input=piped, cwd=user.directory, env=user.env, check=True)
    assert [text.strip() in last_text(step) for step in server.steps] == [True, True]
    assert ("A script must open it" in last_text(server.steps[0])) == (codec != "utf-8")


def test_utf8_with_one_curly_quote_stays_utf8(user):
    user.write("a.txt", "It’s fine.\n")
    assert texts(user.results(call("read_file", path="a.txt"))) == ["It’s fine.\n"]


def test_both_codes_of_a_character_outlast_a_write(user):
    before = WINDOWS.encode("cp932") + b"\xfb\xfc \x87\x90 \x81\xe0\n"
    file = user.write("a.csv", before)
    rewritten = before.decode("cp932").replace("花子", "春子")
    user.results(call("read_file", path="a.csv"), call("write_file", path="a.csv", content=rewritten))
    assert file.read_bytes() == before.replace("花子".encode("cp932"), "春子".encode("cp932"))


@pytest.mark.parametrize("character", ["é", "😀", "¥"])
def test_a_character_that_the_encoding_lacks_is_refused(user, character):
    file = user.write("a.csv", JAPANESE.encode("cp932"))
    (result,) = user.results(call("edit_file", path="a.csv", old="りんご", new=f"梨{character}"))
    assert not result["ok"] and f"CP932, which cannot hold the character {character}" in result["result"]
    assert file.read_bytes() == JAPANESE.encode("cp932")


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("Это простой текст на русском языке, который не должен читаться как западный.\n" * 3, "cp1251"),
        ("这是一个用中文写的文件，我们不能把它当作日文来读。他的名字是张三。\n" * 3, "gbk"),
    ],
    ids=["cp1251", "gbk"],
)
def test_another_encoding_is_not_taken_for_one_of_ours(user, text, codec):
    user.write("a.txt", text.encode(codec))
    (result,) = user.results(call("read_file", path="a.txt"))
    assert not result["ok"] and "encoding cannot be told" in result["result"]


def test_a_search_finds_the_page_of_a_pdf(user):
    user.write("a.pdf", pdf("Apples", "Pears", "More pears"))
    user.write("b.pdf", pdf("Pears again"))
    user.write("c.txt", "Pears\n")
    everywhere, in_one = texts(
        user.results(call("grep", pattern="[Pp]ears"), call("grep", pattern="More", path="a.pdf"))
    )
    assert everywhere.splitlines() == [
        "c.txt:1:Pears",
        "a.pdf:page 2:Pears",
        "a.pdf:page 3:More pears",
        "b.pdf:page 1:Pears again",
    ]
    assert in_one == "a.pdf:page 3:More pears\n"


def test_a_search_names_what_it_passed_over(user):
    for number in range(3):
        user.write(f"{number}.csv", ("\n" * number + JAPANESE.rstrip()).encode("cp932"))
    user.write("plain.txt", "みかん\n")
    user.write("short.csv", "名前,値".encode("cp932"))
    user.write("paper.pdf", b"%PDF-1.4\n")
    user.write("logo.png", b"\x89PNG\r\n\x1a\n\0\0")
    everywhere, chosen = texts(
        user.results(call("grep", pattern="みかん"), call("grep", pattern="梨", glob="?.csv"))
    )
    assert everywhere.split("\n") == [
        "plain.txt:1:みかん",
        *(f"{number}.csv:{number + 4}:2027/1/7,みかん,8" for number in range(3)),
        "[Not searched; try read_file: short.csv, paper.pdf]",
        "[Not searched, being binary: logo.png]",
    ]
    assert chosen == "No matches."


def test_a_file_past_the_limit_is_refused_and_named(user):
    os.truncate(user.write("big.csv", JAPANESE.encode("cp932") * 2000), 100 * 2**20 + 1)
    read, found = texts(user.results(call("read_file", path="big.csv"), call("grep", pattern="みかん")))
    assert "100 MiB" in read and "try read_file: big.csv" in found


@pytest.mark.parametrize("codec", ["utf-16", "cp932"])
def test_a_secret_stays_hidden_and_is_kept(user, codec):
    content = "# 本番の設定です。\r\nAPI_KEY=hunter-two-12345\r\n"
    file = user.write(".env", content.encode(codec))
    results = user.results(
        call("read_file", path=".env"),
        call("grep", pattern="API_KEY"),
        call("edit_file", path=".env", old="本番", new="検証"),
    )
    assert oks(results) == [True] * 3 and "API_KEY" in results[1]["result"]
    assert "hunter" not in "".join(texts(results)) + typed(user, "/diff")
    assert file.read_bytes() == content.replace("本番", "検証").encode(codec)


@pytest.mark.parametrize("codec", ["utf-16", "cp932", "euc-jp"])
def test_instructions_are_read(user, server, codec):
    user.write("AGENTS.md", "インデントにはタブを使う。\r\n".encode(codec))
    user.events()
    assert "インデントにはタブを使う。" in server.steps[0]["messages"][0]["content"]
