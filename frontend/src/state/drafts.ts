// What is typed and attached but not sent, for each conversation. It outlives a reload, and the tab.
//
// Each tab saves under a name of its own, so that none overwrites another's. After a reload a tab takes up
// what it had saved; one that had nothing takes up what all the others have.

import type { Attachment } from "../chat/attachments";
import { save, saved, savedNames } from "./saved";
import { saveFiles, savedFiles } from "./savedFiles";
import { Store } from "./store";

export interface MessageDraft {
  text: string;
  attachments: Attachment[];
}

export const NO_DRAFT: MessageDraft = { text: "", attachments: [] };

const TAB = crypto.getRandomValues(new Uint32Array(2)).join("-");
const TAB_BEFORE_RELOAD = saved("tab", "sessionStorage");
save("tab", TAB, "sessionStorage");

/** Stands for the text of a draft that has only attachments, since an empty one is not saved. */
const NO_TEXT = " ";

function isSameFile(one: Attachment, other: Attachment): boolean {
  return one.name === other.name && one.data === other.data;
}

function joined(parts: MessageDraft[]): MessageDraft {
  const texts = new Set(parts.map(({ text }) => text).filter((text) => text.trim()));
  const files = parts.flatMap(({ attachments }) => attachments);
  return {
    text: [...texts].join("\n\n"),
    attachments: files.filter((file, at) => files.findIndex((other) => isSameFile(file, other)) === at),
  };
}

class Draft extends Store<MessageDraft> {
  readonly name: string;
  /** Out of the box, and not yet accepted by the server. */
  readonly #onTheWay = new Set<MessageDraft>();
  #savedFiles: Attachment[] = [];
  #writes = 0;
  #hasText = true;
  #hasFiles = true;

  constructor(conversation: string | null) {
    super(NO_DRAFT);
    const common = `draft:${conversation ?? "new"}`;
    this.name = `${common}:${TAB}`;
    this.subscribe(() => this.save());
    const all = savedNames().filter((name) => `${name}:`.startsWith(`${common}:`));
    const own = all.filter((name) => name === `${common}:${TAB_BEFORE_RELOAD}`);
    this.#takeUp(own.length > 0 ? own : all).catch(() => null); // They then stay where they are.
  }

  /** Whether leaving the page now would lose nothing. */
  get isSafe(): boolean {
    return this.#writes === 0 && this.#hasText && this.#hasFiles;
  }

  /** Puts something into the box, before what is there. */
  giveBack(...parts: MessageDraft[]) {
    this.set(joined([...parts, this.value]));
  }

  /** Keeps it saved until the returned function is called. */
  keepWhileSent(part: MessageDraft): () => void {
    this.#onTheWay.add(part);
    return () => {
      this.#onTheWay.delete(part);
      this.save();
    };
  }

  save(evenIfUnchanged = false) {
    const { text, attachments } =
      this.#onTheWay.size > 0 ? joined([...this.#onTheWay, this.value]) : this.value;
    this.#hasText = save(this.name, text || (attachments.length > 0 ? NO_TEXT : "")) || !text;
    const before = this.#savedFiles;
    const isUnchanged =
      before.length === attachments.length && before.every((file, at) => file === attachments[at]);
    if (isUnchanged && !evenIfUnchanged) return;
    this.#savedFiles = attachments;
    this.#writes += 1;
    void saveFiles(this.name, attachments)
      .then(
        () => true,
        () => attachments.length === 0,
      )
      .then((worked) => {
        this.#hasFiles = worked;
        this.#writes -= 1;
      });
  }

  // The old copies go only when ours is there.
  async #takeUp(names: string[]) {
    if (names.length === 0) return;
    this.giveBack(...names.map((name) => ({ text: saved(name), attachments: [] })));
    const files = (await Promise.all(names.map(savedFiles))).flat();
    if (files.length > 0) {
      this.update((now) => ({
        ...now,
        attachments: joined([{ text: "", attachments: files }, now]).attachments,
      }));
      await saveFiles(this.name, this.value.attachments);
    }
    if (!this.#hasText) return;
    await Promise.all(names.map((name) => saveFiles(name, [])));
    for (const name of names) save(name, "");
  }
}

const drafts = new Map<string | null, Draft>();

export function draftOf(conversation: string | null): Draft {
  const draft = drafts.get(conversation) ?? new Draft(conversation);
  drafts.set(conversation, draft);
  return draft;
}

export function moveDraft(from: string | null, to: string | null) {
  draftOf(to).giveBack(draftOf(from).value);
  draftOf(from).set(NO_DRAFT);
}

// Another tab has taken ours up, not knowing that this one is still open.
addEventListener("storage", ({ key, newValue }) => {
  for (const draft of drafts.values()) if (draft.name === key && newValue === null) draft.save(true);
});

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => !draft.isSafe)) event.preventDefault();
});
