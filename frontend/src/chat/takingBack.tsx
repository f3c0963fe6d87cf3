// Undo, redo and retry. Each names its turn, so that it does nothing if another tab has been quicker.

import { send } from "../api/http";
import type { Undone } from "../api/types";
import { conversationUrl } from "../api/urls";
import { Confirm, openDialog } from "../controls/Dialog";
import { type MessageDraft, draftOf } from "../state/drafts";
import { focusSoon } from "../state/layout";
import { live } from "../state/live";
import { attempt, tell } from "../state/toasts";
import { type Turn, lastTurnOf } from "../state/transcript";
import { t } from "../words";
import { asAttachment } from "./attachments";

async function retry(id: string, turn: number) {
  await send("POST", conversationUrl(id, "retry"), { turn });
}

/** What each undo of this tab put into the message box, by its turn. */
const givenBack = new Map<number, MessageDraft>();

async function undo(id: string, turn: number) {
  const { request, corrections, attachments } = await send<Undone>("POST", conversationUrl(id, "undo"), {
    turn,
  });
  const input = { text: [request, ...corrections].join("\n\n"), attachments: attachments.map(asAttachment) };
  draftOf(id).giveBack(input);
  givenBack.set(turn, input);
}

export async function redo(id: string, turn: number) {
  const { files_only } = await send<{ files_only: boolean }>("POST", conversationUrl(id, "redo"), { turn });
  const input = givenBack.get(turn);
  givenBack.delete(turn);
  focusSoon("message");
  if (!input || files_only) return;
  // The request is in the conversation again. It leaves the box, unless the user has worked on it.
  draftOf(id).update((draft) =>
    `${draft.text}\n\n`.startsWith(`${input.text}\n\n`)
      ? {
          text: draft.text.slice(input.text.length + 2),
          attachments: draft.attachments.filter((file) => !input.attachments.includes(file)),
        }
      : draft,
  );
}

function changedFiles({ outcome, work }: Turn): number {
  const changes =
    outcome?.changes ?? work.blocks.flatMap((block) => (block.kind === "call" && block.end?.changes) || []);
  return new Set(changes.map(({ path }) => path)).size;
}

/** Asks first if that would change files. */
export function takeBack(id: string, turn: Turn, how: "retry" | "undo") {
  async function action() {
    await { retry, undo }[how](id, turn.request.turn);
    focusSoon("message");
  }
  const files = changedFiles(turn);
  if (files === 0) attempt(action());
  else openDialog(<Confirm title={t.takeBack} text={t.takeBackHelp(files)} verb={t[how]} action={action} />);
}

export function takeBackLastTurn(how: "retry" | "undo") {
  const { id, transcript } = live.value;
  const turn = lastTurnOf(transcript);
  if (id !== null && turn) takeBack(id, turn, how);
  else tell(t.noTurn);
}

export function redoLastUndo() {
  const { id, state } = live.value;
  if (id !== null && state.undone) attempt(redo(id, state.undone.turn));
  else tell(t.nothingToRedo);
}
