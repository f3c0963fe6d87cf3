import assert from "node:assert/strict";
import { test } from "node:test";

import type { AgentEvent, Part } from "../src/api/events";
import { NO_REACH, type Reach, withEarlier, withSnapshot } from "../src/state/earlier";
import { entriesOf } from "../src/state/transcript";

/** Of a conversation whose turns count from 1. */
function part(...turns: number[]): Part {
  const started = (turn: number): AgentEvent => ({
    type: "turn_started",
    turn,
    text: "",
    time: "",
    attachments: [],
  });
  const [first = 1] = turns;
  return { events: turns.map(started), earlier: first > 1 ? first : null };
}

function shape({ transcript, earlier, origin }: Reach) {
  const turns = entriesOf(transcript).map((entry) => entry.kind === "turn" && entry.request.turn);
  return { turns, earlier, origin };
}

const OPENED = withSnapshot(NO_REACH, part(5, 6));
const SCROLLED = withEarlier(OPENED, part(3, 4));

test("an earlier part leaves each entry its number", () => {
  assert.deepEqual(shape(SCROLLED), { turns: [3, 4, 5, 6], earlier: 3, origin: -2 });
});

test("a new snapshot keeps what was fetched, and drops what was undone", () => {
  assert.deepEqual(shape(withSnapshot(SCROLLED, part(6, 7))), {
    turns: [3, 4, 5, 6, 7],
    earlier: 3,
    origin: -2,
  });
  assert.deepEqual(shape(withSnapshot(SCROLLED, part(4, 5))), { turns: [3, 4, 5], earlier: 3, origin: -2 });
});

test("a snapshot that begins earlier leaves each entry its number", () => {
  assert.deepEqual(shape(withSnapshot(OPENED, part(4, 5))), { turns: [4, 5], earlier: 4, origin: -1 });
});

test("a snapshot that would leave a gap replaces all", () => {
  assert.deepEqual(shape(withSnapshot(SCROLLED, part(8, 9))), { turns: [8, 9], earlier: 8, origin: 0 });
});
