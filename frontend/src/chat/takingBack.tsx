// Undo and retry. Each names its turn, so that it does nothing if another tab has been quicker.

import { send } from "../api/http";
import type { Undone } from "../api/types";
import { conversationUrl } from "../api/urls";
import { Confirm, openDialog } from "../controls/Dialog";
import { draftOf } from "../state/drafts";
import { focusSoon } from "../state/layout";
import { live } from "../state/live";
import { attempt, tell } from "../state/toasts";
import { type Turn, lastTurnOf } from "../state/transcript";
import { t } from "../words";
import { asAttachment } from "./attachments";

async function retry(id: string, turn: number) {
  await send("POST", conversationUrl(id, "retry"), { turn });
}

async function undo(id: string, turn: number) {
  const report = await send<Undone>("POST", conversationUrl(id, "undo"), { turn });
  const { request, corrections, attachments, reverted, kept, not_saved } = report;
  const text = [request, ...corrections].join("\n\n");
  draftOf(id).giveBack({ text, attachments: attachments.map(asAttachment) });
  tell(t.undone(reverted.length));
  if (kept.length > 0) tell(t.kept(kept.join(", ")), "warning");
  if (not_saved.length > 0) tell(t.notSaved(not_saved.join(", ")), "warning");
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
