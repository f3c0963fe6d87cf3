// What the person can do to a conversation. The page learns what came of it from the event stream.

import { messageOf, send } from "../api/http";
import type { Info, Undone } from "../api/types";
import { conversationUrl } from "../api/urls";
import { Confirm, openDialog } from "../controls/Dialog";
import { chosenProfile } from "../state/app";
import { type MessageDraft, draftOf, giveBack } from "../state/drafts";
import { focusSoon } from "../state/layout";
import { live } from "../state/live";
import { chatLink, go } from "../state/route";
import { Store } from "../state/store";
import { attempt, tell } from "../state/toasts";
import { t } from "../words";
import { readAttachment } from "./attachments";

const NOTHING: MessageDraft = { text: "", attachments: [] };

export const sentCount = new Store(0);

// Files are read and messages are sent one at a time, in the order in which they were given.
let queue = Promise.resolve();
let isStartingChat = false;

// The server may have taken a message whose answer was lost. Sent again with its key, it is not doubled.
let inDoubt: { content: string; key: string; to: string } | null = null;

function enqueue(job: () => Promise<void>) {
  queue = queue.then(job).catch((error: unknown) => tell(messageOf(error), "warning"));
}

function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-"); // randomUUID needs HTTPS or loopback.
}

async function createConversation(): Promise<string> {
  const body = { profile: chosenProfile.value ?? undefined };
  return (await send<{ id: string }>("POST", "/api/conversations", body)).id;
}

/** Returns the conversation's id. */
async function deliver(id: string | null, { text, attachments }: MessageDraft): Promise<string> {
  const content = JSON.stringify([id, text, attachments.map(({ name, data }) => [name, data.length])]);
  if (inDoubt?.content !== content)
    inDoubt = { content, key: randomKey(), to: id ?? (await createConversation()) };
  const { key, to } = inDoubt;
  const files = attachments.map(({ name, data }) => ({ name, data }));
  await send("POST", conversationUrl(to, "messages"), { text, key, attachments: files });
  inDoubt = null;
  return to;
}

function moveToChat(id: string) {
  draftOf(id).set(draftOf(null).value); // What was typed meanwhile.
  draftOf(null).set(NOTHING);
  if (live.value.id === null) go(chatLink(id));
}

/** Whether it was a command of the terminal, which a model would only pretend to obey. */
function tookAsCommand(id: string | null, text: string): boolean {
  const typed = text.normalize("NFKC").trim().toLowerCase();
  if (typed === "/reset") {
    draftOf(id).update((draft) => ({ ...draft, text: "" }));
    go(chatLink(null));
    return true;
  }
  if (!/^\/(help|undo|compact|context)$|^\/(img|file)(\s|$)/.test(typed)) return false;
  tell(t.terminalCommand);
  return true;
}

export function sendDraft(id: string | null) {
  if (id === null && isStartingChat) return;
  const draft = draftOf(id);
  const { text } = draft.value;
  if (tookAsCommand(id, text)) return;
  draft.set({ ...draft.value, text: "" });
  isStartingChat = id === null;
  sentCount.update((count) => count + 1);
  enqueue(async () => {
    const { attachments } = draft.value; // Only now, since some may still have been read.
    draft.set({ ...draft.value, attachments: [] });
    try {
      if (!text.trim() && attachments.length === 0) return;
      const to = await deliver(id, { text, attachments });
      if (id === null) moveToChat(to);
    } catch (error) {
      giveBack(id, [text], attachments);
      throw error;
    } finally {
      isStartingChat = false;
    }
  });
}

export function attach(id: string | null, files: File[], limits: Info["limits"]) {
  const draft = draftOf(id);
  for (const file of files) {
    enqueue(async () => {
      const attachment = await readAttachment(file, draft.value.attachments, limits);
      draft.update((now) => ({ ...now, attachments: [...now.attachments, attachment] }));
    });
  }
}

export async function stop(id: string) {
  giveBack(id, (await send<{ unsent: string[] }>("POST", conversationUrl(id, "stop"))).unsent);
}

export async function answer(id: string, question: string, yes: boolean) {
  focusSoon("message");
  await send("POST", conversationUrl(id, "answer"), { question, yes });
}

export async function retry(id: string) {
  await send("POST", conversationUrl(id, "retry"));
  focusSoon("message");
}

export async function undo(id: string) {
  const { request, reverted, kept, not_saved } = await send<Undone>("POST", conversationUrl(id, "undo"));
  if (request === null) return;
  giveBack(id, [request]);
  focusSoon("message");
  tell(t.undone(reverted.length));
  if (kept.length > 0) tell(t.kept(kept.join(", ")), "warning");
  if (not_saved.length > 0) tell(t.notSaved(not_saved.join(", ")), "warning");
}

/** Nothing brings back files that were reverted, so that is asked first. */
export function takeBack(changedFiles: number, verb: string, action: () => Promise<void>) {
  if (changedFiles === 0) attempt(action());
  else
    openDialog(
      <Confirm title={t.takeBack} text={t.takeBackHelp(changedFiles)} verb={verb} action={action} />,
    );
}

export async function compact(id: string) {
  const { compacted } = await send<{ compacted: boolean }>("POST", conversationUrl(id, "compact"));
  tell(compacted ? t.compacted : t.notCompacted);
}
