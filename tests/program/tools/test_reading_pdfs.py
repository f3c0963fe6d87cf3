"""`read_file` on a PDF, where offset and limit count pages."""

import re

from attachment_files import pdf
from bench.scripted_server import call, llama_routes, say
from model_servers import last_text
from tool_helpers import oks, texts


def test_offset_and_limit_count_pages(user):
    user.write("a.pdf", pdf("One", "Two", None, "Four"))
    middle, end, past = texts(
        user.results(
            call("read_file", path="a.pdf", offset=2, limit=2),
            call("read_file", path="a.pdf", offset=4),
            call("read_file", path="a.pdf", offset=5),
        )
    )
    assert middle.startswith("[Page 2 of 4]\nTwo\n[Page 3 of 4]\n(This page has no text.")
    assert middle.endswith("offset 4.]") and "Four" not in middle
    assert end == "[Page 4 of 4]\nFour\n"
    assert "4 pages" in past


def test_following_the_notes_gives_every_line_once_even_of_a_page_that_is_too_long(user, server):
    pages = [
        [f"Line {page}-{n} " + "words " * 12 + "end" for n in range(count)]
        for page, count in enumerate([3, 140, 40, 40])
    ]
    user.write("a.pdf", pdf(*map("\n".join, pages)))
    server.routes = llama_routes(8192)
    read = []

    def follow(body):
        read.append(last_text(body))
        offset = re.search(r"offset (\d+)\.\]$", read[-1])
        reply = call("read_file", path="a.pdf", offset=int(offset[1])) if offset else say("Done.")
        reply.prompt_tokens = 100
        return reply

    server.script = [call("read_file", path="a.pdf")]
    server.otherwise = follow
    assert user.events()[-1]["status"] == "done"
    assert re.findall("^Line .*", "\n".join(read), re.M) == [line for page in pages for line in page]
    assert sum("[Page 2, continued]" in part for part in read) == 2


def test_a_pdf_that_has_changed_is_read_afresh(user):
    user.write("a.pdf", pdf("Old"))
    user.write("b.pdf", pdf("New"))
    results = user.results(
        call("read_file", path="a.pdf"),
        call("run_command", command="cp b.pdf a.pdf"),
        call("read_file", path="a.pdf"),
    )
    assert "Old" in results[0]["result"] and "New" in results[2]["result"]


def test_the_model_is_told_why_a_pdf_cannot_be_read(user):
    files = {"scanned": pdf(None), "encrypted": pdf("Secret", encrypted=True), "broken": b"%PDF-1.4\nrubbish"}
    results = user.results(
        *(
            call("read_file", path=user.write(f"{n}.pdf", content).name)
            for n, content in enumerate(files.values())
        )
    )
    assert oks(results) == [False] * 3
    assert all(cause in text for cause, text in zip(files, texts(results), strict=True))
