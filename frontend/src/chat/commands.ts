// What the user can do to a conversation. The page learns what came of it from the event stream.

import type { Unsent } from "../api/events";
import { Refusal, get, messageOf, send } from "../api/http";
import type { Info, WholeFile } from "../api/types";
import { conversationUrl } from "../api/urls";
import { chosenProfile } from "../state/app";
import { type MessageDraft, draftOf, moveDraft } from "../state/drafts";
import { focusSoon } from "../state/layout";
import { live } from "../state/live";
import { chatLink, go } from "../state/route";
import { Store } from "../state/store";
import { tell } from "../state/toasts";
import { t } from "../words";
import { asAttachment, readAttachment } from "./attachments";
import { redoLastUndo, takeBackLastTurn } from "./takingBack";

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
  await send("POST", conversationUrl(to, "messages"), { text, key, attachments: files }).catch(
    (error: unknown) => {
      if (error instanceof Refusal && error.status === 404) inDoubt = null; // A restart forgets an empty chat.
      throw error;
    },
  );
  inDoubt = null;
  return to;
}

function moveToChat(id: string) {
  moveDraft(null, id); // What was typed meanwhile.
  if (live.value.id === null) go(chatLink(id));
}

const SLASH_COMMANDS = new Map([
  ["/reset", () => go(chatLink(null))],
  ["/undo", () => takeBackLastTurn("undo")],
  ["/redo", redoLastUndo],
]);

/** Whether it was a command, ours or the terminal's, which a model would only pretend to obey. */
function tookAsCommand(id: string | null, text: string): boolean {
  const typed = text.normalize("NFKC").trim().toLowerCase();
  const command = SLASH_COMMANDS.get(typed);
  if (command) {
    draftOf(id).update((draft) => ({ ...draft, text: "" }));
    command();
    return true;
  }
  if (!/^\/(help|compact|context)$|^\/(img|file)(\s|$)/.test(typed)) return false;
  tell(t.terminalCommand);
  return true;
}

export function sendDraft(id: string | null) {
  if (id === null && isStartingChat) return;
  const draft = draftOf(id);
  const message: MessageDraft = { text: draft.value.text, attachments: [] };
  if (tookAsCommand(id, message.text)) return;
  const release = draft.keepWhileSent(message);
  draft.set({ ...draft.value, text: "" });
  isStartingChat = id === null;
  sentCount.update((count) => count + 1);
  enqueue(async () => {
    message.attachments = draft.value.attachments; // Only now, since some may still have been read.
    draft.set({ ...draft.value, attachments: [] });
    try {
      if (!message.text.trim() && message.attachments.length === 0) return;
      const to = await deliver(id, message);
      if (id === null) moveToChat(to);
    } catch (error) {
      draft.giveBack(message);
      throw error;
    } finally {
      release();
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

export async function resend(id: string, message: Unsent) {
  await send("POST", conversationUrl(id, "unsent", message.id));
  focusSoon("message");
}

export async function discard(id: string, message: Unsent) {
  await send("DELETE", conversationUrl(id, "unsent", message.id));
}

/** Moves them into the message box. The server releases them only when they are there. */
export async function edit(id: string, messages: Unsent[]) {
  const fetchWhole = async (message: Unsent): Promise<MessageDraft> => {
    const url = conversationUrl(id, "unsent", message.id);
    const { text, attachments } = await get<{ text: string; attachments: WholeFile[] }>(url);
    return { text, attachments: attachments.map(asAttachment) };
  };
  draftOf(id).giveBack(...(await Promise.all(messages.map(fetchWhole))));
  focusSoon("message");
  await Promise.all(messages.map((message) => discard(id, message)));
}

export async function stop(id: string) {
  const { messages } = await send<{ messages: Unsent[] }>("POST", conversationUrl(id, "stop"));
  if (messages.length > 0) await edit(id, messages);
}

export async function answer(id: string, question: string, yes: boolean) {
  focusSoon("message");
  await send("POST", conversationUrl(id, "answer"), { question, yes });
}

export async function compact(id: string) {
  const { compacted } = await send<{ compacted: boolean }>("POST", conversationUrl(id, "compact"));
  tell(compacted ? t.compacted : t.notCompacted);
}
