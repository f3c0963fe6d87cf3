#include "front/terminal/chat_loop.hpp"

#include "front/terminal/output/reports.hpp"
#include "front/terminal/output/undo_report.hpp"
#include "front/terminal/questions.hpp"

namespace automata::terminal {

ChatLoop::ChatLoop(const Settings& settings, const std::stop_token& stop)
    : settings_(settings),
      words_(settings.language),
      stop_(stop),
      display_(settings, {}),
      has_editor_(is_terminal(kStdin) && display_.is_live()) {}

int ChatLoop::run() {
  start();
  while (!display_.failure()) {
    if (stop_.stop_requested()) throw Cancelled();
    if (editor_) editor_->complete_paths_in(search_directories());
    const std::optional<std::string> typed = next_typed();
    if (!typed || !obey(*typed)) break;
  }
  if (const std::optional<std::string> failure = display_.failure()) throw Error(*failure);
  return is_terminal(kStdin) ? kExitDone : worst_;
}

void ChatLoop::open_editor() {
  if (has_editor_) editor_.emplace(settings_, display_, stop_);
}

Approver ChatLoop::approver() {
  if (!is_terminal(kStdin) || !(has_editor_ || can_ask())) return {};
  return [this, plainly = plain_approver(display_, words_)](const Question& question,
                                                            const std::stop_token& stop) {
    return editor_ ? editor_->worker().ask(question, stop) : plainly && plainly(question, stop);
  };
}

void ChatLoop::wait_for(const Phrase& doing, const Input::Job& job) {
  display_.begin(doing);
  input().attend(job, nullptr);
  display_.rest();
}

// False to leave.
bool ChatLoop::obey(const std::string& typed) {
  const Command command = parse_command(typed);
  try {
    if (command.kind == Command::Kind::message) {
      take_turns({.request = typed});
    } else if (command.kind == Command::Kind::attach) {
      attach(*after_attach_command(typed));
    } else {
      display_.print(carry_out(command));
    }
  } catch (const Cancelled&) {
    if (stop_.stop_requested()) throw;
    display_.rest();
    display_.print({Line(words_(phrase::kInterrupted), kYellow)});
  } catch (const Error& error) {
    display_.rest();
    display_.print(error_lines(error.what(), words_));
    count_status(kExitFailed);
  }
  return command.kind != Command::Kind::exit;
}

void ChatLoop::attach(std::string_view arguments) {
  AttachLine line = parse_attach_line(arguments, search_directories());
  if (line.attachments.empty()) return display_.print({Line(words_(phrase::kAttachWhat), kYellow)});
  take_turns(std::move(line));
}

Lines ChatLoop::carry_out(const Command& command) {
  switch (command.kind) {
    case Command::Kind::help:
      return help();
    case Command::Kind::reset:
      return reset();
    case Command::Kind::undo: {
      std::optional<UndoReport> report;
      wait_for(phrase::kWorking, [&](const std::stop_token&) { report = undo(); });
      return report ? undo_lines(*report, words_) : Lines{Line(words_(phrase::kNothingToUndo))};
    }
    case Command::Kind::redo: {
      std::optional<UndoReport> report;
      wait_for(phrase::kWorking, [&](const std::stop_token&) { report = redo(); });
      return report ? redo_lines(*report, words_) : Lines{Line(words_(phrase::kNothingToRedo))};
    }
    case Command::Kind::compact:
      return compact();
    case Command::Kind::context:
      return context();
    case Command::Kind::with_arguments:
      return {Line(words_(phrase::kTakesNothing, command.name), kYellow)};
    case Command::Kind::unknown:
      return {Line(command.suggestion.empty() ? words_(phrase::kUnknownCommand, command.name)
                                              : words_(phrase::kDidYouMean, command.name, command.suggestion),
                   kYellow)};
    default:
      return {};
  }
}

}  // namespace automata::terminal
