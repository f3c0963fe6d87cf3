#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "automata/json.hpp"
#include "automata/permissions.hpp"
#include "automata/tool.hpp"

namespace automata {

/// Token counts of one model request, as the server gave them; 0 where it gave none.
struct Usage {
  int prompt_tokens = 0;  ///< Includes the cached ones.
  int cached_tokens = 0;
  int completion_tokens = 0;
  double tokens_per_second = 0;
};

struct FileChange {
  enum class Kind { created, modified, deleted };
  std::string path;  ///< From the working directory.
  Kind kind = Kind::modified;
  bool operator==(const FileChange&) const = default;
};

/// What the command that tests the work said of the files as the turn left them.
struct CheckReport {
  enum class State {
    not_due,  ///< No file was changed or was to be, or the turn was cut short.
    none,     ///< There is no such command.
    passed,
    failed,
    failed_before,  ///< As it did before the turn, and the request is about something else.
    could_not_run,
  };
  State state = State::not_due;
  std::string command;
  std::string cause;  ///< Why it could not run.
  int attempts = 1;
};

/// How a turn ended. All but `answer` is what the runtime saw, whatever the model claims.
struct Outcome {
  enum class Status {
    done,
    failed,
    limited,  ///< Stopped by `max_steps`, or because the model went round in a loop.
    interrupted,
    check_failed,
  };
  Status status = Status::done;
  std::string answer;
  std::string reason;  ///< Why it is not `done`, with the remedy.
  std::vector<FileChange> changes;
  std::string failed_command;  ///< The turn's last command, if that failed.
  CheckReport check;
};

struct PlanItem {
  enum class State { pending, active, done };
  std::string text;
  State state = State::pending;
};

/// Every string in an event is valid UTF-8, but may hold control characters from a model or a file.
namespace event {

/// Something slow is happening before the model can be asked. Repeats as a download advances.
struct Preparing {
  enum class Stage { downloading, loading };
  Stage stage = Stage::loading;
  std::string model;
  std::int64_t bytes_done = 0;
  std::int64_t bytes_total = 0;  ///< 0 when unknown.
};

/// A new conversation has its title and its directory.
struct ConversationStarted {
  std::string id;
  std::string title;
  std::filesystem::path folder;
};

/// A request went to the model.
struct RequestStarted {
  enum class Purpose { step, title, summary };
  Purpose purpose = Purpose::step;
};

/// The server is reading the prompt. Both counts leave out what it had cached.
struct Prefill {
  int done = 0;
  int total = 0;
};

/// The next piece of the model's reasoning.
struct Reasoning {
  std::string text;
};

/// The next piece of what the model says to the user, in Markdown.
struct Text {
  std::string text;
};

/// The next piece of a tool call that the model is still writing. `name` is empty until known.
struct CallDraft {
  std::string name;
  std::string text;
  int call = 0;  ///< Which of the reply's calls, from 0. Always 0 for calls that the model writes as text.
};

/// The pieces since RequestStarted are void, and the model is asked again.
struct ReplyDiscarded {
  std::string reason;
};

struct ReplyFinished {
  Usage usage;
  int window = 0;  ///< The model's context window in tokens; 0 when unknown.
};

struct ToolStarted {
  std::string id;
  std::string name;
  std::string subject;  ///< The main argument: the path, the pattern or the command.
  Json arguments;
  bool is_check = false;  ///< The runtime's own call, and not the model's.
  Tool::Kind kind = Tool::Kind::other;
};

/// The next piece of a running command's output.
struct ToolOutput {
  std::string id;
  std::string text;
};

struct ToolFinished {
  std::string id;
  std::string name;
  bool ok = true;
  std::string result;               ///< What the model is told.
  std::string summary;              ///< One short line for the user; after a failure, the cause.
  std::string diff;                 ///< Unified hunks, without file headers, if a file was written.
  std::vector<FileChange> changes;  ///< What this call did to the files.
  bool is_declined = false;         ///< The user said no to it.
};

/// The model's whole checklist, each time that it changes.
struct Plan {
  std::vector<PlanItem> items;
};

/// A message that was given to Agent::steer has reached the model.
struct Steered {
  std::string text;
};

/// The check kept failing, so the turn's changes have been taken back and the model starts afresh.
struct AttemptStarted {
  int number = 0;  ///< From 2.
  int limit = 0;
};

/// No attempt passed the check, so the files are back as the best one left them.
struct AttemptRestored {
  int number = 0;
};

struct Notice {
  enum class Level { debug, info, warning };
  Level level = Level::info;
  std::string text;
  /// If the reply has said something untrue: one sentence to say after it, where replies are spoken. It is
  /// not in the JSON form.
  std::string correction;
};

/// Something that a sub-agent did, between the ToolStarted and the ToolFinished of the call that it serves.
struct Nested {
  using Inner = std::variant<RequestStarted, Prefill, Reasoning, Text, CallDraft, ReplyDiscarded,
                             ReplyFinished, ToolStarted, ToolOutput, ToolFinished, Plan>;
  std::string id;  ///< Of that call.
  Inner event;
};

/// The user's request is stored, and the work on it begins.
struct TurnStarted {
  struct Attached {
    std::string name;
    std::string path;  ///< In the working directory; empty if it is not there.
    int picture = -1;  ///< Its place among the request's images; -1 for a document.
  };
  std::int64_t turn = 0;
  std::string text;
  std::vector<Attached> attachments;
  std::chrono::system_clock::time_point time;
  std::string key;  ///< The one that the request was given, if any. It is not in the JSON form.
};

/// The assistant spoke unasked, between turns: a reminder, or a report of its own.
struct Announcement {
  std::string key;  ///< The same for every delivery of one message.
  std::string text;
  std::string title;
  std::string level = "info";  ///< Or "warning" or "urgent".
  std::chrono::system_clock::time_point time;
};

/// Always the last event of a turn.
struct TurnFinished {
  Outcome outcome;
};

}  // namespace event

/// Later releases add alternatives, so give a visitor a catch-all.
using Event =
    std::variant<event::Preparing, event::ConversationStarted, event::RequestStarted, event::Prefill,
                 event::Reasoning, event::Text, event::CallDraft, event::ReplyDiscarded, event::ReplyFinished,
                 event::ToolStarted, event::ToolOutput, event::ToolFinished, event::Plan, event::Steered,
                 event::Notice, event::TurnFinished, event::Nested, event::TurnStarted, event::Announcement,
                 event::AttemptStarted, event::AttemptRestored>;

/// Called on the thread that does the work, which waits for it. It must not throw.
using Listener = std::function<void(const Event&)>;

/// The event as `--json` prints it: an object whose "type" names the alternative.
Json to_json(const Event& event);

/// Something that needs the user's yes.
struct Question {
  enum class Kind {
    trust,           ///< `subject` is an agent.toml; `details` are the settings in it that need trust.
    start_server,    ///< Nothing answers at the URL in `subject`.
    download,        ///< `subject` is a model; `details` holds its size.
    unsandboxed,     ///< `subject` is a command, and no sandbox is to be had.
    tool,            ///< `subject` is a tool listed in `ask`; `details` are its arguments.
    irreversible,    ///< `subject` is a directory; `details` are the files in it that undo cannot save.
    changed_server,  ///< `subject` is an MCP server or a hook; `details` are its files that have changed.
    slow_check,      ///< `subject` is a check that ran out of time, and would be run again to its end.
    set_aside,  ///< `subject` is a failing check; `details` are the files that a new attempt would reset.
    project,    ///< `subject` is a directory in a git repository, which could be worked in itself.
    /// `subject` is a command that `needs` more than the sandbox gives. `details` may say why.
    permission,
    /// `subject` is a command; `details` show how it has changed files that later run outside the sandbox.
    protected_change,
    plan,    ///< `subject` is the model's plan. A yes ends plan mode, and has it carried out.
    choice,  ///< `subject` is the model's question; `details` are its choices. The answer is in `text`.
    /// `subject` is a file that the editor must save before the model changes it; `details` are that diff.
    unsaved_buffer,
    login,  ///< `subject` is an MCP server; `details` has its host, and any scopes that it wants.
    // In the next three, `subject` is an MCP server's name and its message.
    server_input,  ///< As `choice`, for one field of its form.
    server_form,   ///< `details` are the answers that it would get.
    server_link,   ///< `details` are the host and the URL of a page that it wants opened.
  };
  Kind kind = Kind::tool;
  std::string subject;
  std::vector<std::string> details;
  Permission needs;
  std::string always;  ///< The commands that Answer::always would cover. Empty if that is not on offer.

  /// It is answered with Answer::text, and not with a yes or a no.
  bool wants_words() const { return kind == Kind::choice || kind == Kind::server_input; }
  /// Whether `details` are our own messages, and not a call's arguments or a file's lines.
  bool explains_itself() const {
    return kind == Kind::trust || kind == Kind::download || kind == Kind::unsandboxed;
  }
};

/// As the HTTP API gives it, without an id.
Json to_json(const Question& question);

/// It converts from and to bool, which is all that most questions need.
struct Answer {
  Answer(bool agrees = false) : yes(agrees) {}  // NOLINT(google-explicit-constructor)
  Answer(bool agrees, bool for_good, std::string words)
      : yes(agrees), always(for_good), text(std::move(words)) {}
  operator bool() const { return yes; }  // NOLINT(google-explicit-constructor)

  bool yes = false;
  bool always = false;       ///< Have it remembered, for a `project` or a `permission`.
  std::string text;          ///< For the model: a choice, or with a no, what to do instead.
  bool is_declined = false;  ///< A person was there, and said no. A session sets it.
};

/// Blocks until the user answers, or returns false once the token is triggered.
/// An empty Approver means that nobody is there: the answer is no, and the error gives the remedy.
using Approver = std::function<Answer(const Question&, const std::stop_token&)>;

}  // namespace automata
