#include <fmt/ranges.h>

#include <atomic>
#include <thread>

#include "api/replay.hpp"
#include "front/terminal/chat_loop.hpp"
#include "front/terminal/front_end.hpp"
#include "front/terminal/output/recall.hpp"
#include "front/terminal/output/reports.hpp"
#include "front/terminal/resume.hpp"
#include "store/store.hpp"

namespace automata::terminal {
namespace {

// The chat with an agent of its own.
class Chat final : public ChatLoop {
 public:
  Chat(const Settings& settings, const std::string& resumed_id, const std::stop_token& stop)
      : ChatLoop(settings, stop),
        agent_(settings, {.on_event = [this](const Event& happened) { observe(happened); },
                          .approve = approver(),
                          .resume = resumed_id}) {}

  // The terminal is restored before a server is stopped.
  ~Chat() override { editor_.reset(); }

 private:
  void observe(const Event& happened) {
    if (std::holds_alternative<event::TurnStarted>(happened)) has_turn_begun_ = true;
    // From here on we draw, and an echoed Enter would move the cursor under us.
    if (has_editor_ && !editor_ && !unseen_typing_ && std::holds_alternative<event::Preparing>(happened)) {
      unseen_typing_.emplace(kStdin, InputMode::Kind::unseen);
    }
    // The greeting has named the directory already.
    if (settings_.in_place && std::holds_alternative<event::ConversationStarted>(happened)) return;
    display_.show(happened);
    if (const auto* steered = std::get_if<event::Steered>(&happened); steered != nullptr && editor_) {
      editor_->worker().report_steered(steered->text);
    }
  }

  // Until it is connected the terminal stays as it was, since a provisioning script may need it.
  void start() override {
    const ModelInfo model = agent_.connect(stop_);
    display_.rest();
    unseen_typing_.reset();
    open_editor();
    display_.print(greeting_lines(settings_, model, words_));
    if (const ConversationInfo resumed = agent_.conversation(); !resumed.id.empty()) recall(resumed);
  }

  void recall(const ConversationInfo& conversation) {
    Lines lines{Line(), Line(words_(phrase::kResumed, conversation.title), kBold)};
    if (!settings_.in_place && uses_a_directory(settings_))
      lines.emplace_back(words_(phrase::kDirectory, short_path(conversation.folder)), kDim);
    Recollection past;
    Database store = open_store();
    replay_conversation(store, conversation.id, {.last = kExchangesRecalled},
                        [&](const Event& happened) { past.observe(happened); });
    const auto left_out = count_exchanges(store, conversation.id) - std::ssize(past.exchanges());
    if (left_out > 0) lines.emplace_back(words_(phrase::kEarlierExchanges, left_out), kDim);
    append(lines, recalled_lines(past.exchanges(), settings_, display_.is_live()));
    display_.print(lines);
  }

  std::optional<std::string> next_typed() override {
    display_.print({Line()});
    const std::jthread warming = start_warm_up();
    return input().next();
  }

  // One that a command cut short starts again. A script has no pause to use.
  std::jthread start_warm_up() {
    if (warm_ || !is_terminal(kStdin)) return {};
    return std::jthread([this](const std::stop_token& stop) {
      agent_.warm_up(stop);
      warm_ = !stop.stop_requested();
    });
  }

  SearchDirectories search_directories() const override {
    const std::filesystem::path own = agent_.conversation().folder;
    return {".", own.empty() ? settings_.workdir : own, settings_.workdir};
  }

  void take_turns(AttachLine line) override {
    auto& [attachments, request] = line;
    warm_ = true;
    while (true) {
      Outcome outcome;
      has_turn_begun_ = false;
      display_.begin(attachments.empty() ? phrase::kWorking : phrase::kAttaching);
      input().attend(
          [&](const std::stop_token& stop) {
            outcome = agent_.run_with(line.request, line.attachments, stop);
          },
          [&](const std::string& message) { agent_.steer(message); });
      display_.rest();
      count_status(exit_status(outcome.status));
      const bool was_refused = !attachments.empty() && !has_turn_begun_;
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

  Lines help() override { return help_lines(words_); }
  Lines context() override { return context_lines(agent_.context(), words_); }
  std::optional<UndoReport> undo() override { return agent_.undo(); }
  std::optional<UndoReport> redo() override { return agent_.redo(); }

  Lines reset() override {
    agent_.reset();
    warm_ = false;
    return {Line(words_(phrase::kWasReset))};
  }

  Lines compact() override {
    const int before = agent_.context().used;
    bool summarised = false;
    wait_for(phrase::kSummarising, [&](const std::stop_token& stop) { summarised = agent_.compact(stop); });
    return {Line(summarised ? words_(phrase::kCompacted, agent_.context().used, before)
                            : words_(phrase::kNothingToCompact))};
  }

  std::optional<InputMode> unseen_typing_;
  std::atomic<bool> has_turn_begun_ = false;
  Agent agent_;
  std::atomic<bool> warm_ = false;
};

}  // namespace

int chat(const Settings& settings, const Resume& resume, const std::stop_token& stop) {
  return Chat(settings, conversation_to_resume(settings, resume, stop), stop).run();
}

}  // namespace automata::terminal
