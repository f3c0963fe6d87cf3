// A snapshot holds only the latest part of a conversation. Earlier parts are fetched, and put before it.

import type { Part } from "../api/events";
import { EMPTY_TRANSCRIPT, type Entry, type Transcript, advance, entriesOf } from "./transcript";

export interface Reach {
  transcript: Transcript;
  /** What to ask for to get the part before the first entry; null if there is none. */
  earlier: number | null;
  /** The number of the first entry. An entry keeps its number when others are put before it. */
  origin: number;
}

export const NO_REACH: Reach = { transcript: EMPTY_TRANSCRIPT, earlier: null, origin: 0 };

function isSameTurn(one: Entry, other: Entry | undefined): boolean {
  if (one.kind !== "turn" || other?.kind !== "turn") return false;
  return one.request.turn === other.request.turn && one.request.time === other.request.time;
}

export function withEarlier({ transcript, origin }: Reach, { events, earlier }: Part): Reach {
  const added = entriesOf(events.reduce(advance, EMPTY_TRANSCRIPT));
  const past = [...added, ...transcript.past];
  return { transcript: { ...transcript, past }, earlier, origin: origin - added.length };
}

/** What the page has from before a turn that is still there stays, since undo takes only the last turn. */
export function withSnapshot(old: Reach, { events, earlier }: Part): Reach {
  const transcript = events.reduce(advance, EMPTY_TRANSCRIPT);
  const [known, told] = [entriesOf(old.transcript), entriesOf(transcript)];
  const inTold = told.findIndex((entry) => known.some((other) => isSameTurn(entry, other)));
  const inKnown = known.findIndex((entry) => isSameTurn(entry, told[inTold]));
  if (inKnown < 0) return { transcript, earlier, origin: 0 };
  if ((old.earlier ?? 0) >= (earlier ?? 0)) {
    return { transcript, earlier, origin: old.origin + inKnown - inTold };
  }
  const past = [...known.slice(0, inKnown), ...transcript.past.slice(inTold)];
  return { transcript: { ...transcript, past }, earlier: old.earlier, origin: old.origin };
}
