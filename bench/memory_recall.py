"""Measures how often memory finds the turn that answers a question: python3 -m bench.memory_recall"""

import re
import shutil
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from bench.figures import parser_for
from bench.memory_rig import Rig
from bench.scripted_server import Json, ScriptedServer

HERE = Path(__file__).parent
LANGUAGES = ("English", "Japanese")
CJK = "\u3005\u3041-\u30fa\u30fc\u4e00-\u9fff"
STOP_WORDS = """
a about after again all also am an and any anything are as at be because been before being but by can could
d did didn do does doesn doing don for from get got had has have having he hello her here hers hey hi him
his how i if in into is isn it its just know let ll m many me mine much my no not now of off ok okay on or
our ours out over please re recall remember s said say she should so some something t tell than thank thanks
that the their them then there these they this those to told too up us user ve very was wasn we were what
when where which while who whom whose why will with would yes you your yours 私 僕 俺 何 誰
"""
Search = Callable[[str], list[str]]


@dataclass
class Material:
    turns: list[Json] = field(default_factory=list)
    questions: list[tuple[str, str]] = field(default_factory=list)  # each with its evidence's id
    held_out: list[tuple[str, str]] = field(default_factory=list)  # those of them that are marked "+"
    unrelated: list[str] = field(default_factory=list)


def read_material(language: int) -> Material:
    material = Material()
    for number, block in enumerate((HERE / "memory_conversations.txt").read_text().split("\n\n")[1:]):
        for place, line in enumerate(block.splitlines(), 1):
            mark, evidence, text = re.findall(r"^([?+] (\d) |! )?(.*)", line)[0]
            text = text.split(" | ")[language]
            if evidence:
                material.questions.append((text, f"{number}:{evidence}"))
                material.held_out += material.questions[-1:] if mark.startswith("+") else []
            elif mark:
                material.unrelated.append(text)
            else:
                said = {"speaker": "user" if place % 2 else "assistant", "conversation": str(number)}
                material.turns.append({"id": f"{number}:{place}", "text": text} | said)
    return material


def terms_of(text: str) -> list[str]:
    terms = re.findall(r"[a-z0-9]+", text.lower())
    for run in re.findall(f"[{CJK}]+", text):
        terms += [*run, *(run[at : at + 2] for at in range(len(run) - 1))]
    return terms


def fts5_search(turns: list[Json], recipe: bool) -> Search:
    """SQLite's own bm25(): plain, or with stems, a stop list and the neighbours' shares."""
    stop_words = set(terms_of(STOP_WORDS)) if recipe else set()
    shares = {0: 1, -1: 0.4, 1: 0.4, -2: 0.3, 2: 0.3} if recipe else {0: 1}
    index = sqlite3.connect(":memory:")
    index.execute(f"CREATE VIRTUAL TABLE t USING fts5 (terms, tokenize = '{'porter ' * recipe}ascii')")
    rows = [(at, " ".join(terms_of(turn["text"]))) for at, turn in enumerate(turns)]
    index.executemany("INSERT INTO t (rowid, terms) VALUES (?, ?)", rows)

    def search(query: str) -> list[str]:
        match = " OR ".join(f'"{term}"' for term in sorted(set(terms_of(query)) - stop_words))
        scores: Counter[str] = Counter()
        for at, score in index.execute("SELECT rowid, -bm25(t) FROM t WHERE t MATCH ?", (match,)):
            for step, share in shares.items():
                if (
                    0 <= at + step < len(turns)
                    and turns[at + step]["conversation"] == turns[at]["conversation"]
                ):
                    scores[turns[at + step]["id"]] += share * score
        return [found for found, _ in scores.most_common(10)]

    return search


def report_search(label: str, search: Search, material: Material) -> None:
    results = [(evidence, search(question)) for question, evidence in material.questions]
    counts = {top: sum(evidence in found[:top] for evidence, found in results) for top in (1, 3, 10)}
    shares = "  ".join(f"top {top}: {count / len(results):4.0%}" for top, count in counts.items())
    print(f"  {label:34}{shares}", flush=True)


def report_unasked(label: str, rig: Rig, server: ScriptedServer, material: Material) -> None:
    """What is put before a message, each time from the store as it was loaded."""
    loaded = shutil.copy(rig.store, rig.home / "loaded")

    def recalled(request: str) -> list[str]:
        rig.run("-p", request)
        shutil.copy(loaded, rig.store)
        return re.findall(r"^\[(\d+:\d)\]", server.steps[-1]["messages"][-1]["content"], re.MULTILINE)

    found = sum(evidence in recalled(question) for question, evidence in material.held_out)
    needless = sum(bool(recalled(request)) for request in material.unrelated)
    print(
        f"  {label:34}evidence for {found} of {len(material.held_out)} held-out questions; "
        f"something for {needless} of {len(material.unrelated)} unrelated requests",
        flush=True,
    )


def measure(language: int, program: Path, embedding_url: str, top: Path, server: ScriptedServer) -> None:
    material, other = read_material(language), read_material(1 - language)
    print(f"{LANGUAGES[language]}: {len(material.turns)} turns, {len(material.questions)} questions")
    report_search("FTS5's bm25(), plain", fts5_search(material.turns, recipe=False), material)
    report_search("FTS5's bm25(), with the recipe", fts5_search(material.turns, recipe=True), material)
    apart = Rig(program, top / "apart", {})
    apart.load(turn | {"conversation": turn["id"]} for turn in material.turns)
    report_search("Words, without neighbours", apart.search, material)
    for name, url in {"Words": "", "With vectors": embedding_url}.items():
        if url or name == "Words":
            rig = Rig(program, top / name, {"base_url": server.url, "memory.embedding_url": url})
            rig.load(material.turns)
            report_search(name, rig.search, material)
            report_search(f"{name}, asked in {LANGUAGES[1 - language]}", rig.search, other)
            report_unasked(f"{name}, recalled unasked", rig, server, material)


def main() -> None:
    parser = parser_for("memory_recall", __doc__)
    parser.add_argument("--embedding-url", default="", help="of a running server; adds the rows with vectors")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as top, ScriptedServer() as server:
        for language, name in enumerate(LANGUAGES):
            measure(language, args.program, args.embedding_url, Path(top, name), server)


if __name__ == "__main__":
    main()
