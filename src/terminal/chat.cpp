#include <fmt/ranges.h>

#include <atomic>
#include <thread>

#include "automata/agent.hpp"
#include "terminal/attach_line.hpp"
#include "terminal/commands.hpp"
#include "terminal/editor_input.hpp"
#include "terminal/exit_status.hpp"
#include "terminal/front_end.hpp"
#include "terminal/line_input.hpp"
#include "terminal/questions.hpp"
#include "terminal/reports.hpp"
#include "terminal/resume.hpp"

namespace automata::terminal {
namespace {

constexpr std::size_t kExchangesRecalled = 3;

class Chat {
 public:
  Chat(const Settings& settings, const std::string& resumed_id, const std::stop_token& stop)
      : settings_(settings),
        words_(settings.language),
        stop_(stop),
        display_(settings, {}),
        has_editor_(is_terminal(kStdin) && display_.is_live()),
        agent_(settings, {.on_event = [this](const Event& happened) { observe(happened); },
                          .approve = approver(),
                          .resume = resumed_id}) {}

  int run() {
    start();
    while (!display_.failure()) {
      if (stop_.stop_requested()) throw Cancelled();
      display_.print({Line()});
      if (editor_) editor_->complete_paths_in(search_folders());
      start_warm_up();
      const std::optional<std::string> typed = input().next();
      warm_up_ = {};
      if (!typed || !obey(*typed)) break;
    }
    if (const std::optional<std::string> failure = display_.failure()) throw Error(*failure);
    return is_terminal(kStdin) ? kExitDone : worst_;
  }

 private:
  Input& input() { return editor_ ? static_cast<Input&>(*editor_) : lines_; }

  Approver approver() {
    if (!is_terminal(kStdin) || !(has_editor_ || can_ask())) return {};
    return [this, plainly = plain_approver(display_, words_)](const Question& question,
                                                              const std::stop_token& stop) {
      return editor_ ? editor_->worker().ask(question, stop) : plainly && plainly(question, stop);
    };
  }

  void observe(const Event& happened) {
    // From here on we draw, and an echoed Enter would move the cursor under us.
    if (has_editor_ && !editor_ && !unseen_typing_ && std::holds_alternative<event::Preparing>(happened)) {
      unseen_typing_.emplace(kStdin, InputMode::Kind::unseen);
    }
    // The greeting has named the folder already.
    if (settings_.in_place && std::holds_alternative<event::ConversationStarted>(happened)) return;
    display_.show(happened);
    if (const auto* steered = std::get_if<event::Steered>(&happened); steered != nullptr && editor_) {
      editor_->worker().report_steered(steered->text);
    }
  }

  // Until it is connected the terminal stays as it was, since a provisioning script may need it.
  void start() {
    const ModelInfo model = agent_.connect(stop_);
    display_.rest();
    unseen_typing_.reset();
    if (has_editor_) editor_.emplace(settings_, display_, stop_);
    display_.print(greeting_lines(settings_, model, words_));
    if (const ConversationInfo resumed = agent_.conversation(); !resumed.id.empty()) recall(resumed);
  }

  void recall(const ConversationInfo& conversation) {
    Lines lines{Line(), Line(words_(phrase::kResumed, conversation.title), kBold)};
    if (!settings_.in_place)
      lines.emplace_back(words_(phrase::kFolder, short_path(conversation.folder)), kDim);
    const std::vector<Exchange> history = agent_.history();
    const std::size_t first = history.size() - std::min(history.size(), kExchangesRecalled);
    if (first > 0) lines.emplace_back(words_(phrase::kEarlierExchanges, first), kDim);
    MarkdownStream answer({settings_.ambiguous_width},
                          display_.is_live() ? std::nullopt : std::optional(Style{}));
    for (std::size_t at = first; at < history.size(); ++at) {
      lines.emplace_back();
      append(lines, request_lines(history[at].request, words_));
      append(lines, answer.feed(history[at].answer));
      append(lines, answer.finish());
    }
    display_.print(lines);
  }

  // One that a command cut short starts again. A script has no pause to use.
  void start_warm_up() {
    if (warm_ || !is_terminal(kStdin)) return;
    warm_up_ = std::jthread([this](const std::stop_token& stop) {
      agent_.warm_up(stop);
      warm_ = !stop.stop_requested();
    });
  }

  // False to leave.
  bool obey(const std::string& typed) {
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
      worst_ = worse_status(worst_, kExitFailed);
    }
    return command.kind != Command::Kind::exit;
  }

  SearchFolders search_folders() const {
    const std::filesystem::path own = agent_.conversation().folder;
    return {".", own.empty() ? settings_.workdir : own, settings_.workdir};
  }

  void attach(std::string_view arguments) {
    AttachLine line = parse_attach_line(arguments, search_folders());
    if (line.attachments.empty()) return display_.print({Line(words_(phrase::kAttachWhat), kYellow)});
    take_turns(std::move(line));
  }

  void take_turns(AttachLine line) {
    auto& [attachments, request] = line;
    warm_ = true;
    while (true) {
      Outcome outcome;
      const std::size_t turns_before = attachments.empty() ? 0 : agent_.history().size();
      display_.begin(attachments.empty() ? phrase::kWorking : phrase::kAttaching);
      input().attend(
          [&](const std::stop_token& stop) {
            outcome = agent_.run_with(line.request, line.attachments, stop);
          },
          [&](const std::string& message) { agent_.steer(message); });
      display_.rest();
      worst_ = worse_status(worst_, exit_status(outcome.status));
      const bool was_refused = !attachments.empty() && agent_.history().size() == turns_before;
      if (was_refused && editor_) display_.print({Line(words_(phrase::kNotSent), kDim)});
      attachments.clear();
      request = fmt::format("{}", fmt::join(agent_.take_unused_steering(), "\n\n"));
      if (request.empty()) return;
      if (outcome.status == Outcome::Status::interrupted || was_refused) break;
      display_.print({Line()});
      display_.print(request_lines(request, words_));
    }
    input().give_back(request);
  }

  Lines carry_out(const Command& command) {
    switch (command.kind) {
      case Command::Kind::help:
        return help_lines(words_);
      case Command::Kind::reset:
        agent_.reset();
        warm_ = false;
        return {Line(words_(phrase::kWasReset))};
      case Command::Kind::undo:
        return undo();
      case Command::Kind::compact:
        return compact();
      case Command::Kind::context:
        return context_lines(agent_.context(), words_);
      case Command::Kind::with_arguments:
        return {Line(words_(phrase::kTakesNothing, command.name), kYellow)};
      case Command::Kind::unknown:
        return {Line(command.suggestion.empty()
                         ? words_(phrase::kUnknownCommand, command.name)
                         : words_(phrase::kDidYouMean, command.name, command.suggestion),
                     kYellow)};
      default:
        return {};
    }
  }

  Lines undo() {
    std::optional<UndoReport> report;
    wait_for(phrase::kWorking, [&](const std::stop_token&) { report = agent_.undo(); });
    return report ? undo_lines(*report, words_) : Lines{Line(words_(phrase::kNothingToUndo))};
  }

  Lines compact() {
    const int before = agent_.context().used;
    bool summarised = false;
    wait_for(phrase::kSummarising, [&](const std::stop_token& stop) { summarised = agent_.compact(stop); });
    return {Line(summarised ? words_(phrase::kCompacted, agent_.context().used, before)
                            : words_(phrase::kNothingToCompact))};
  }

  void wait_for(const Phrase& doing, const Input::Job& job) {
    display_.begin(doing);
    input().attend(job, nullptr);
    display_.rest();
  }

  const Settings& settings_;
  const Words words_;
  const std::stop_token stop_;
  Display display_;
  const bool has_editor_;
  std::optional<InputMode> unseen_typing_;
  Agent agent_;
  LineInput lines_{display_, words_, stop_};
  std::optional<EditorInput>
      editor_;  // After agent_, so the terminal is restored before a server is stopped.
  int worst_ = kExitDone;
  std::atomic<bool> warm_ = false;
  std::jthread warm_up_;
};

}  // namespace

int chat(const Settings& settings, const Resume& resume, const std::stop_token& stop) {
  try {
    return Chat(settings, conversation_to_resume(settings, resume, stop), stop).run();
  } catch (const Cancelled&) {
    return kExitInterrupted;
  }
}

}  // namespace automata::terminal
