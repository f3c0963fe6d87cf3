// Reads a call that the model has not finished writing, to show it meanwhile. Its escapes are decoded
// already, so it is not JSON and this is a guess. What runs is what the server parses.

import type { Draft } from "../state/work";

interface DraftView {
  name: string;
  subject: string;
  /** The file's text so far. */
  code: string;
}

const NEXT_CALL = /"\s*\}\s*(?=\{\s*"(?:path|content|command)"\s*:)/;
const CODE_KEY = /"(?:content|new|code)"\s*:\s*"/;
const CODE_END = /"\s*(?:,\s*"(?:path|replace_all)"\s*:[^\n]*|\}\s*\}?\s*(?:`{1,3}|<\/tool_call>)?\s*)$/;

function field(text: string, keys: string): string {
  return new RegExp(`"(?:${keys})"\\s*:\\s*"([^"\\n]*)`).exec(text)?.[1] ?? "";
}

function fromJson({ name, text }: Draft): DraftView {
  const call = text.split(NEXT_CALL).at(-1) ?? "";
  const key = CODE_KEY.exec(call);
  const head = call.slice(0, key?.index);
  const rest = key ? call.slice(key.index + key[0].length) : "";
  const end = CODE_END.exec(rest);
  return {
    name: name || field(head, "name"),
    subject: field(head + (end?.[0] ?? ""), "path|command|pattern|query|url|task"),
    code: rest.slice(0, end?.index),
  };
}

/** `write_file PATH`, and then fenced blocks, of which the last is the new text. */
function fromAction({ name, text }: Draft): DraftView {
  const [heading = "", ...lines] = text.split("\n");
  let code: string[] = [];
  let fence = "";
  for (const line of lines) {
    if (!fence) {
      fence = /^`{3,}/.exec(line)?.[0] ?? "";
      if (fence) code = [];
    } else if (line === fence) {
      fence = "";
    } else {
      code.push(line);
    }
  }
  return { name, subject: heading.slice(name.length).trim(), code: code.join("\n") };
}

export function readDraft(draft: Draft): DraftView {
  return draft.name && draft.text.startsWith(draft.name) ? fromAction(draft) : fromJson(draft);
}
