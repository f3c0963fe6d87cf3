// The event stream of docs/http-api.md.

import type { Conversation } from "./types";

export interface Change {
  path: string;
  kind: "created" | "modified" | "deleted";
}

export interface Attached {
  name: string;
  path: string;
  /** Its place among the turn's images, or -1. */
  picture: number;
}

export interface PlanItem {
  text: string;
  state: "pending" | "active" | "done";
}

export interface Usage {
  prompt_tokens: number;
  completion_tokens: number;
  tokens_per_second: number;
  window: number;
}

export interface CheckReport {
  state: "not_due" | "none" | "passed" | "failed" | "failed_before" | "could_not_run";
  command: string;
  cause: string;
  attempts: number;
}

export interface Outcome {
  status: "done" | "failed" | "limited" | "interrupted" | "check_failed";
  answer: string;
  reason: string;
  failed_command: string;
  check: CheckReport;
  changes: Change[];
}

export interface Announcement {
  key: string;
  text: string;
  title: string;
  level: "info" | "warning" | "urgent";
  time: string;
}

export interface CallResult {
  ok: boolean;
  result: string;
  summary: string;
  is_declined: boolean;
  diff: string;
  changes: Change[];
}

export interface Request {
  turn: number;
  text: string;
  time: string;
  attachments: Attached[];
}

export type Purpose = "step" | "title" | "summary";

export type AgentEvent =
  | {
      type: "preparing";
      stage: "downloading" | "loading";
      model: string;
      bytes_done: number;
      bytes_total: number;
    }
  | { type: "conversation_started"; id: string; title: string; folder: string }
  | ({ type: "turn_started" } & Request)
  | { type: "request_started"; purpose: Purpose }
  | { type: "prefill"; done: number; total: number }
  | { type: "reasoning" | "text" | "steered"; text: string }
  | { type: "call_draft"; name: string; text: string; call: number }
  | { type: "reply_discarded"; reason: string }
  | ({ type: "reply_finished" } & Usage)
  | { type: "tool_started"; id: string; name: string; subject: string; arguments: unknown; is_check: boolean }
  | { type: "tool_output"; id: string; text: string }
  | ({ type: "tool_finished"; id: string } & CallResult)
  | { type: "plan"; items: PlanItem[] }
  | { type: "attempt_started"; number: number; limit: number }
  | { type: "attempt_restored"; number: number }
  | { type: "notice"; level: "debug" | "info" | "warning"; text: string }
  | { type: "nested"; id: string; event: AgentEvent }
  | ({ type: "announcement" } & Announcement)
  | ({ type: "turn_finished" } & Outcome);

/** What a command gets beyond the sandbox. */
export interface Permission {
  network: boolean;
  writable: string[];
  readable: string[];
  unsandboxed: boolean;
}

export interface Question {
  id: string;
  kind:
    | "trust"
    | "start_server"
    | "download"
    | "unsandboxed"
    | "tool"
    | "irreversible"
    | "changed_server"
    | "slow_check"
    | "set_aside"
    | "project"
    | "permission"
    | "protected_change"
    | "plan"
    | "choice"
    | "login"
    | "server_input"
    | "server_form"
    | "server_link";
  subject: string;
  details: string[];
  needs: Permission;
  /** The commands that an answer with `always` would cover. Empty if that is not on offer. */
  always: string;
}

export interface Answer {
  yes: boolean;
  always?: boolean;
  /** For the model: a choice, or with a no, what to do instead. */
  text?: string;
}

export interface BackgroundJob {
  id: number;
  command: string;
  urls: string[];
}

export interface Unsent {
  /** Empty for a retry that was refused, which has no message of its own. */
  id: string;
  text: string;
  attachments: string[];
  is_command: boolean;
}

export interface Refused extends Unsent {
  reason: string;
  no_server: boolean;
}

export interface RepositoryChange {
  git_folder: string;
  /** "HEAD", "index", a ref's full name, or empty for the whole repository. */
  name: string;
  result: "reverted" | "changed_since" | "pushed" | "not_saved";
  value: string;
}

/** A reminder, a memory or the like. */
export interface StoredChange {
  kind: string;
  text: string;
  result: "removed" | "restored" | "changed_since" | "erased" | "unavailable" | "failed";
  error: string;
}

/** What the last undo, redo or retry did, and what it left. */
export interface Report {
  action: "undo" | "redo" | "retry";
  request: string;
  reverted: Change[];
  kept: string[];
  not_saved: string[];
  repository: RepositoryChange[];
  stored: StoredChange[];
  build_output: string[];
  set_aside: string;
  missing_folder: string;
  too_old: boolean;
  files_only: boolean;
  /** How many items the lists leave out. */
  omitted: number;
}

/** What a redo would bring back. */
export interface UndoneTurn {
  turn: number;
  request: string;
  files_only: boolean;
}

export interface SessionState {
  busy: boolean;
  waiting: Unsent[];
  question: Question | null;
  refused: Refused | null;
  unsent: Unsent[];
  undone: UndoneTurn | null;
  report: Report | null;
  jobs: BackgroundJob[];
  planning: boolean;
  profile: string;
  /** The one that the user has switched to; empty for the profile's own. */
  model: string;
}

/** Some turns and announcements of a conversation, and the `before` of those that precede them. */
export interface Part {
  events: AgentEvent[];
  earlier: number | null;
}

export type StreamEvent =
  | AgentEvent
  | ({ type: "snapshot"; conversation: Conversation; state: SessionState } & Part)
  | ({ type: "state" } & SessionState)
  | { type: "deleted" }
  | { type: "connected" } // The page's own: anything may have happened while nobody listened.
  | { type: "conversations_changed" }
  | { type: "question_elsewhere"; conversation: string; question: Question }
  | ({ type: "notification" } & Announcement);
