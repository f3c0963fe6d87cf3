#pragma once

#include <array>
#include <concepts>

#include "automata/session.hpp"

// The JSON form of each public type, stated once for writing and for reading.
namespace automata::wire {

// In the order of the enumerators.
constexpr auto names(FileChange::Kind) { return std::array{"created", "modified", "deleted"}; }
constexpr auto names(Outcome::Status) {
  return std::array{"done", "failed", "limited", "interrupted", "check_failed"};
}
constexpr auto names(CheckReport::State) {
  return std::array{"not_due", "none", "passed", "failed", "failed_before", "could_not_run"};
}
constexpr auto names(Tool::Kind) {
  return std::array{"other", "read", "search", "fetch", "instruct", "plan", "write", "execute", "note"};
}
constexpr auto names(PlanItem::State) { return std::array{"pending", "active", "done"}; }
constexpr auto names(UndoSummary::Action) { return std::array{"undo", "redo", "retry"}; }
constexpr auto names(event::Notice::Level) { return std::array{"debug", "info", "warning"}; }
constexpr auto names(event::Preparing::Stage) { return std::array{"downloading", "loading"}; }
constexpr auto names(event::RequestStarted::Purpose) { return std::array{"step", "title", "summary"}; }
constexpr auto names(RepositoryChange::Result) {
  return std::array{"reverted", "changed_since", "pushed", "not_saved"};
}
constexpr auto names(StoredChange::Result) {
  return std::array{"removed", "restored", "changed_since", "erased", "unavailable", "failed"};
}
constexpr auto names(Question::Kind) {
  return std::array{"trust",        "start_server",     "download",    "unsandboxed", "tool",
                    "irreversible", "changed_server",   "slow_check",  "set_aside",   "project",
                    "permission",   "protected_change", "plan",        "choice",      "unsaved_buffer",
                    "login",        "server_input",     "server_form", "server_link"};
}
constexpr auto names(FileDiff::Omission) { return std::array{"none", "binary", "too_large", "not_saved"}; }

// A name from a later release must not read as a success.
template <class Enum>
constexpr Enum if_unknown(Enum initial) {
  return initial;
}
constexpr auto if_unknown(Outcome::Status) { return Outcome::Status::failed; }
constexpr auto if_unknown(RepositoryChange::Result) { return RepositoryChange::Result::changed_since; }
constexpr auto if_unknown(StoredChange::Result) { return StoredChange::Result::failed; }
constexpr auto if_unknown(event::Notice::Level) { return event::Notice::Level::warning; }
constexpr auto if_unknown(event::RequestStarted::Purpose) { return event::RequestStarted::Purpose::summary; }

/// `Type`, const or not.
template <class Given, class Type>
concept Is = std::same_as<const Given, const Type>;

// Each passes the name and the member of every field to `io`, which is a writer or a reader.
void fields(auto& io, Is<FileChange> auto& x) { io("path", x.path)("kind", x.kind); }
void fields(auto& io, Is<CheckReport> auto& x) {
  io("state", x.state)("command", x.command)("cause", x.cause)("attempts", x.attempts);
}
void fields(auto& io, Is<PlanItem> auto& x) { io("text", x.text)("state", x.state); }
void fields(auto& io, Is<event::TurnStarted::Attached> auto& x) {
  io("name", x.name)("path", x.path)("picture", x.picture);
}
void fields(auto& io, Is<event::Preparing> auto& x) {
  io.type("preparing")("stage", x.stage)("model", x.model)("bytes_done", x.bytes_done)("bytes_total",
                                                                                       x.bytes_total);
}
void fields(auto& io, Is<event::ConversationStarted> auto& x) {
  io.type("conversation_started")("id", x.id)("title", x.title)("folder", x.folder);
}
void fields(auto& io, Is<event::RequestStarted> auto& x) { io.type("request_started")("purpose", x.purpose); }
void fields(auto& io, Is<event::Prefill> auto& x) { io.type("prefill")("done", x.done)("total", x.total); }
void fields(auto& io, Is<event::Reasoning> auto& x) { io.type("reasoning")("text", x.text); }
void fields(auto& io, Is<event::Text> auto& x) { io.type("text")("text", x.text); }
void fields(auto& io, Is<event::CallDraft> auto& x) {
  io.type("call_draft")("name", x.name)("text", x.text)("call", x.call);
}
void fields(auto& io, Is<event::ReplyDiscarded> auto& x) { io.type("reply_discarded")("reason", x.reason); }
void fields(auto& io, Is<event::ReplyFinished> auto& x) {
  io.type("reply_finished")("prompt_tokens", x.usage.prompt_tokens)("cached_tokens", x.usage.cached_tokens);
  io("completion_tokens", x.usage.completion_tokens)("tokens_per_second", x.usage.tokens_per_second);
  io("window", x.window);
}
void fields(auto& io, Is<event::ToolStarted> auto& x) {
  io.type("tool_started")("id", x.id)("name", x.name)("subject", x.subject)("arguments", x.arguments);
  io("is_check", x.is_check)("kind", x.kind);
}
void fields(auto& io, Is<event::ToolOutput> auto& x) { io.type("tool_output")("id", x.id)("text", x.text); }
void fields(auto& io, Is<event::ToolFinished> auto& x) {
  io.type("tool_finished")("id", x.id)("name", x.name)("ok", x.ok)("result", x.result);
  io("summary", x.summary)("diff", x.diff)("changes", x.changes)("is_declined", x.is_declined);
}
void fields(auto& io, Is<event::Plan> auto& x) { io.type("plan")("items", x.items); }
void fields(auto& io, Is<event::Steered> auto& x) { io.type("steered")("text", x.text); }
void fields(auto& io, Is<event::AttemptStarted> auto& x) {
  io.type("attempt_started")("number", x.number)("limit", x.limit);
}
void fields(auto& io, Is<event::AttemptRestored> auto& x) { io.type("attempt_restored")("number", x.number); }
void fields(auto& io, Is<event::Notice> auto& x) { io.type("notice")("level", x.level)("text", x.text); }
void fields(auto& io, Is<event::Nested> auto& x) { io.type("nested")("id", x.id)("event", x.event); }
void fields(auto& io, Is<event::TurnStarted> auto& x) {
  io.type("turn_started")("turn", x.turn)("text", x.text)("attachments", x.attachments)("time", x.time);
}
void fields(auto& io, Is<event::Announcement> auto& x) {
  io.type("announcement")("key", x.key)("text", x.text)("title", x.title)("level", x.level)("time", x.time);
}
void fields(auto& io, Is<event::TurnFinished> auto& x) {
  io.type("turn_finished")("status", x.outcome.status)("answer", x.outcome.answer)("reason",
                                                                                   x.outcome.reason);
  io("changes", x.outcome.changes)("failed_command", x.outcome.failed_command)("check", x.outcome.check);
}

void fields(auto& io, Is<RepositoryChange> auto& x) {
  io("git_folder", x.git_folder)("name", x.name)("result", x.result)("value", x.value);
}
void fields(auto& io, Is<StoredChange> auto& x) {
  io("kind", x.kind)("text", x.text)("result", x.result)("error", x.error);
}
void fields(auto& io, Is<UndoReport> auto& x) {
  io("request", x.request)("reverted", x.reverted)("kept", x.kept)("not_saved", x.not_saved);
  io("corrections", x.corrections)("repository", x.repository)("build_output", x.build_output);
  io("set_aside", x.set_aside)("missing_folder", x.missing_folder)("too_old", x.too_old);
  io("files_only", x.files_only)("stored", x.stored);
}
void fields(auto& io, Is<UndoSummary> auto& x) {
  fields(io, x.report);
  io("action", x.action)("omitted", x.omitted);
}
void fields(auto& io, Is<UndoneTurn> auto& x) {
  io("turn", x.turn)("request", x.request)("files_only", x.files_only);
}

void fields(auto& io, Is<ConversationInfo> auto& x) {
  io("id", x.id)("title", x.title)("folder", x.folder)("profile", x.profile)("updated", x.updated);
}
void fields(auto& io, Is<UserMessage> auto& x) {
  io("id", x.id)("text", x.text)("attachments", x.attachments)("is_command", x.is_command);
}
void fields(auto& io, Is<RefusedMessage> auto& x) {
  fields(io, x.message);
  io("reason", x.reason)("no_server", x.no_server)("status", x.status);
}
void fields(auto& io, Is<Permission> auto& x) {
  io("network", x.network)("writable", x.writable)("readable", x.readable)("unsandboxed", x.unsandboxed);
}
void fields(auto& io, Is<Grant> auto& x) {
  io("command", x.command);
  fields(io, x.permission);
}
void fields(auto& io, Is<Shortcut> auto& x) { io("text", x.text)("description", x.description); }
void fields(auto& io, Is<JobInfo> auto& x) { io("id", x.id)("command", x.command)("urls", x.urls); }
void fields(auto& io, Is<FileDiff> auto& x) {
  io("path", x.path)("kind", x.kind)("diff", x.diff)("added", x.added)("removed", x.removed);
  io("omission", x.omission)("changed_since", x.changed_since);
}
void fields(auto& io, Is<Review> auto& x) { io("files", x.files)("omitted", x.omitted); }
void fields(auto& io, Is<OpenQuestion> auto& x) {
  io("id", x.id)("kind", x.question.kind)("subject", x.question.subject)("details", x.question.details);
  io("needs", x.question.needs)("always", x.question.always);
}
void fields(auto& io, Is<SessionState> auto& x) {
  io("busy", x.busy)("waiting", x.waiting)("question", x.question)("refused", x.refused);
  io("unsent", x.unsent)("undone", x.undone)("report", x.report);
  io("jobs", x.jobs)("planning", x.planning)("profile", x.profile)("model", x.model);
}

}  // namespace automata::wire
