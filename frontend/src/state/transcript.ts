// A conversation as the page shows it. One reducer serves a snapshot's events and the live ones.

import type { AgentEvent, Announcement, Outcome, Request, Usage } from "../api/events";
import { type Activity, WORKING, advanceActivity } from "./activity";
import { NO_WORK, type Work, advanceWork } from "./work";

export interface Turn {
  kind: "turn";
  request: Request;
  work: Work;
  /** Of its last step. */
  usage?: Usage;
  outcome?: Outcome;
}

export type Entry =
  Turn | { kind: "announcement"; announcement: Announcement } | { kind: "info" | "warning"; text: string };

export interface Transcript {
  past: Entry[];
  /** The turn that has not ended. It is apart from `past`, so that a streamed piece costs no copy of that. */
  open: Turn | null;
  activity: Activity;
  usage?: Usage;
}

export const EMPTY_TRANSCRIPT: Transcript = { past: [], open: null, activity: WORKING };

export function entriesOf({ past, open }: Transcript): Entry[] {
  return open ? [...past, open] : past;
}

export function lastTurnOf({ past, open }: Transcript): Turn | undefined {
  return open ?? past.findLast((entry) => entry.kind === "turn");
}

function finish(turn: Turn, outcome: Outcome): Turn {
  const { blocks } = turn.work;
  const said = blocks.findLastIndex(({ kind }) => kind === "text");
  const wasStreamed = said > blocks.findLastIndex((block) => block.kind === "call" && !block.isCheck);
  const isMissing = outcome.status === "done" && outcome.answer.trim() !== "" && !wasStreamed;
  const all = isMissing ? blocks.concat({ kind: "text", text: outcome.answer }) : blocks;
  return { ...turn, outcome, work: { ...NO_WORK, blocks: all } };
}

function place(transcript: Transcript, event: AgentEvent): Partial<Transcript> {
  const { past, open } = transcript;
  if (event.type === "turn_started") {
    return { past: entriesOf(transcript), open: { kind: "turn", request: event, work: NO_WORK } };
  }
  if (event.type === "announcement") {
    return { past: [...entriesOf(transcript), { kind: "announcement", announcement: event }], open: null };
  }
  if (!open) {
    if (event.type !== "notice" || event.level === "debug") return {};
    return { past: [...past, { kind: event.level, text: event.text }] };
  }
  if (event.type === "turn_finished") return { past: [...past, finish(open, event)], open: null };
  const work = advanceWork(open.work, event);
  if (event.type === "reply_finished" && (open.work.reply?.purpose ?? "step") === "step") {
    return { open: { ...open, work, usage: event }, usage: event };
  }
  return work === open.work ? {} : { open: { ...open, work } };
}

export function advance(transcript: Transcript, event: AgentEvent): Transcript {
  return {
    ...transcript,
    ...place(transcript, event),
    activity: advanceActivity(transcript.activity, event),
  };
}
