import assert from "node:assert/strict";
import { test } from "node:test";

import { readDiff } from "../src/text/diff";
import { readDraft } from "../src/text/draft";
import { highlight } from "../src/text/highlight";
import { GrowingText, lex } from "../src/text/lexer";
import { outputLines, revealed } from "../src/text/output";
import { fileNamedBy } from "../src/text/paths";
import { chooser } from "./random";

const CODE = ['x = "a"', "\n", "  ", "{", "}", "'", '"""', "# 日本語", "/*", "<b>", "if ", "12", "\\"];

test("a draft shows the start of the file, however far it has come, in each form", () => {
  const code = 'print("a", "b")\nprint({"k": 1})\n';
  const forms = [
    { name: "write_file", head: '{"path": "a.py", "content": "', tail: '"}' },
    { name: "write_file", head: '{"path":"z.py","content":"1"}{"path":"a.py","content":"', tail: '"}' },
    { name: "write_file", head: "write_file a.py\n```python\n", tail: "```" },
    {
      name: "",
      head: '```tool\n{"name": "write_file", "arguments": {"path": "a.py", "content": "',
      tail: '"}}\n```',
    },
  ];
  for (const { name, head, tail } of forms) {
    for (let size = 0; size <= code.length; size++) {
      const start = code.slice(0, size);
      assert.deepEqual(readDraft({ name, text: head + start }), {
        name: "write_file",
        subject: "a.py",
        code: start,
      });
    }
    assert.equal(readDraft({ name, text: head + code + tail }).code.trimEnd(), code.trimEnd());
  }
});

test("the code of any draft is a part of its text", () => {
  const { mix } = chooser(1);
  for (let round = 0; round < 2000; round++) {
    const text = mix([...CODE, '"content":"', '"path": "', '"}', "```\n", "write_file "], 12);
    assert.ok(text.includes(readDraft({ name: round % 2 ? "write_file" : "", text }).code), text);
  }
});

test("a diff's rows give both sides back, with their line numbers", () => {
  const { below, mix } = chooser(2);
  for (let round = 0; round < 300; round++) {
    const lines = Array.from(
      { length: 8 },
      () => mix(["+", "-", " "], 1) + mix(["+", "--", "@@ -1 +1 @@", "a"], 2),
    );
    const start = 1 + below(500);
    const rows = readDiff(`@@ -1,8 +${start},8 @@\n${lines.join("\n")}\n`);
    assert.deepEqual(
      rows.map(({ text }) => text),
      lines.map((line) => line.slice(1)),
    );
    const numbers = rows.filter(({ kind }) => kind !== "removed").map(({ number }) => number);
    assert.deepEqual(
      numbers,
      numbers.map((_, index) => start + index),
    );
  }
});

test("highlighting keeps every character", () => {
  const { mix } = chooser(3);
  for (const language of ["python", "JS", "html", "c++", "sh", "yaml", "extend", "__proto__", ""]) {
    for (let round = 0; round < 100; round++) {
      const code = mix(CODE, 15);
      const lines = highlight(code, language).map((spans) => spans.map(({ text }) => text).join(""));
      assert.equal(lines.join("\n"), code);
    }
  }
});

test("a text that grows is lexed as it would be in one piece", () => {
  const { below, mix } = chooser(4);
  const parts = [
    "Some **words**.",
    "\n\n",
    "\n\n",
    "\n",
    "# Title\n",
    "- item\n",
    "1. one\n",
    "\n```py\nx\n\ny\n```\n",
    "> said\n",
    "| a |\n|---|\n| b |\n",
  ];
  const outline = (pieces: { type: string; raw: string }[]) =>
    pieces.filter(({ type }) => type !== "space").map(({ type, raw }) => [type, raw.trim()]);
  for (let round = 0; round < 200; round++) {
    const text = mix(parts, 14);
    const growing = new GrowingText();
    for (let size = 0; size < text.length; size += 1 + below(6)) growing.lex(text.slice(0, size));
    assert.deepEqual(outline(growing.lex(text)), outline(lex(text)), JSON.stringify(text));
  }
});

test("dollars are a formula only when they hug one", () => {
  const formulas = (text: string) => JSON.stringify(lex(text)).split('"type":"formula"').length - 1;
  for (const text of ["$5 and $10", "$HOME/$USER", "`$a$`", "from 5$ to 9$", "\\[1\\]"])
    assert.equal(formulas(text), 0, text);
  for (const text of ["$x^2$です", "\\(a\\)", "$$\nx\n$$", "so\n\\[ a = b \\]"])
    assert.equal(formulas(text), 1, text);
});

test("an outsize paragraph is left as it is, and the next is not", () => {
  const lexed = JSON.stringify(lex(`${"**a** ".repeat(2000)}\n\n*b*`));
  assert.ok(!lexed.includes('"strong"') && lexed.includes('"em"'));
});

test("text that is nested too deeply is left as it is", () => {
  const types = (text: string) => lex(text).map(({ type }) => type);
  assert.deepEqual(types(`${"> ".repeat(60)}a`), ["blockquote"]);
  assert.deepEqual(types("- *a*\n".repeat(200)), ["list"]);
  for (const text of [`${"> ".repeat(70)}a`, `${"*a ".repeat(70)}b${" a*".repeat(70)}`])
    assert.deepEqual(types(text), ["html"]);
});

test("a link never names a file outside the directory", () => {
  const { mix } = chooser(5);
  assert.equal(fileNamedBy("./out/図%201.png", "/w"), "out/図 1.png");
  assert.equal(fileNamedBy("/w/100%.png", "/w"), "100%.png");
  for (let round = 0; round < 3000; round++) {
    const path = fileNamedBy(mix(["..", ".", "/", "a", "%2e", "%2F", "/w/", "http:"], 5), "/w");
    assert.ok(path === null || path.split("/").every((part) => !["", ".", ".."].includes(part)), path ?? "");
  }
});

test("output is what a terminal would leave, and a command hides nothing", () => {
  assert.deepEqual(outputLines("\x1b[1;31mred\x1b[0m\r\n10%\r99%\r\n\x1b]0;title\x07end\n"), [
    "red",
    "99%",
    "end",
  ]);
  assert.equal(revealed("ls\u202e\r\n"), "ls\\u202e\\u000d\n");
});
