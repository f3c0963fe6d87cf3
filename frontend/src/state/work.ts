// What an agent did in one turn, or a sub-agent in one call. Blocks that an event leaves alone keep their
// identity, which is how the views know not to render them again.

import type { AgentEvent, CallResult, PlanItem, Purpose } from "../api/events";
import { imagesAmong } from "../text/paths";
import { BLANK, type Screen, feed, scrolled } from "../text/screen";

const LIVE_OUTPUT_CHARS = 64_000;

export interface Call {
  kind: "call";
  id: string;
  name: string;
  subject: string;
  arguments: unknown;
  isCheck: boolean;
  output: Screen;
  /** Those that it made or changed, through a sub-agent too. */
  images: string[];
  subAgent?: Work;
  end?: CallResult;
}

export type Block =
  | Call
  | { kind: "text" | "reasoning" | "steered" | "info" | "warning" | "discarded"; text: string }
  /** Without a limit, an earlier one is back. */
  | { kind: "attempt"; number: number; limit?: number }
  | { kind: "plan"; items: PlanItem[] };

export interface Draft {
  name: string;
  text: string;
}

/** With the number of its call in the reply. */
type NumberedDraft = Draft & { call: number };

export interface Work {
  blocks: Block[];
  /** The request whose reply is on its way, and the index of that reply's first block. */
  reply: { purpose: Purpose; from: number } | null;
  /** A call that the model is still writing. */
  draft: NumberedDraft | null;
}

export const NO_WORK: Work = { blocks: [], reply: null, draft: null };

function add(work: Work, block: Block): Work {
  return { ...work, blocks: [...work.blocks, block] };
}

function replace(work: Work, index: number, block: Block): Work {
  return { ...work, blocks: work.blocks.with(index, block) };
}

function isAside(work: Work): boolean {
  return work.reply !== null && work.reply.purpose !== "step";
}

function stream(work: Work, kind: "text" | "reasoning", text: string): Work {
  if (isAside(work)) return work;
  const last = work.blocks.length > (work.reply?.from ?? 0) ? work.blocks.at(-1) : undefined;
  if (last?.kind === kind) return replace(work, -1, { kind, text: last.text + text });
  return text.trim() ? add(work, { kind, text }) : work;
}

function extendDraft(work: Work, piece: NumberedDraft): Work {
  if (isAside(work)) return work;
  const { name, text, call } = work.draft ?? { ...piece, text: "" };
  const isAnother = piece.call !== call || (name !== "" && piece.name !== "" && piece.name !== name);
  return { ...work, draft: isAnother ? piece : { name: piece.name || name, text: text + piece.text, call } };
}

function discard(work: Work, reason: string): Work {
  if (isAside(work)) return work;
  const from = work.reply?.from ?? work.blocks.length;
  const blocks = work.blocks.filter(({ kind }, at) => at < from || (kind !== "text" && kind !== "reasoning"));
  blocks.push({ kind: "discarded", text: reason });
  return { blocks, reply: { purpose: "step", from: blocks.length }, draft: null };
}

/** Servers reuse ids, so the latest call with that id is meant. */
function changeCall(work: Work, id: string, change: (call: Call) => Partial<Call>): Work {
  const index = work.blocks.findLastIndex((block) => block.kind === "call" && block.id === id);
  const call = work.blocks[index];
  return call?.kind === "call" ? replace(work, index, { ...call, ...change(call) }) : work;
}

function withImages(call: Call, event: AgentEvent): string[] {
  if (event.type !== "tool_finished") return call.images;
  return [...new Set([...call.images, ...imagesAmong(event.changes)])];
}

export function advanceWork(work: Work, event: AgentEvent): Work {
  switch (event.type) {
    case "request_started":
      return { ...work, reply: { purpose: event.purpose, from: work.blocks.length }, draft: null };
    case "text":
    case "reasoning":
      return stream(work, event.type, event.text);
    case "call_draft":
      return extendDraft(work, event);
    case "reply_discarded":
      return discard(work, event.reason);
    case "reply_finished":
      return { ...work, reply: null };
    case "tool_started": {
      const { id, name, subject } = event;
      const call: Call = {
        kind: "call",
        id,
        name,
        subject,
        arguments: event.arguments,
        isCheck: event.is_check,
        output: BLANK,
        images: [],
      };
      return add({ ...work, reply: null, draft: null }, call);
    }
    case "tool_output":
      return changeCall(work, event.id, ({ output }) => ({
        output: scrolled(feed(output, event.text), LIVE_OUTPUT_CHARS),
      }));
    case "tool_finished":
      return changeCall(work, event.id, (call) => ({
        end: event,
        output: BLANK,
        images: withImages(call, event),
      }));
    case "nested":
      return changeCall(work, event.id, (call) => ({
        subAgent: advanceWork(call.subAgent ?? NO_WORK, event.event),
        images: withImages(call, event.event),
      }));
    case "plan": {
      const index = work.blocks.findIndex(({ kind }) => kind === "plan");
      const plan: Block = { kind: "plan", items: event.items };
      return index < 0 ? add(work, plan) : replace(work, index, plan);
    }
    case "steered":
      return add(work, { kind: "steered", text: event.text });
    case "attempt_started":
      return add(work, { kind: "attempt", number: event.number, limit: event.limit });
    case "attempt_restored":
      return add(work, { kind: "attempt", number: event.number });
    case "notice":
      return event.level === "debug" ? work : add(work, { kind: event.level, text: event.text });
    default:
      return work;
  }
}
