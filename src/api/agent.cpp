#include "automata/agent.hpp"

#include "agent/loop/side_question.hpp"
#include "api/session.hpp"
#include "base/unicode.hpp"

namespace automata {

Agent::Agent(Settings settings, AgentOptions options)
    : session_(std::make_unique<Session>(std::move(settings), std::move(options))) {}
Agent::~Agent() = default;
Agent::Agent(Agent&&) noexcept = default;
Agent& Agent::operator=(Agent&&) noexcept = default;

ModelInfo Agent::connect(const std::stop_token& stop) { return session_->connect(stop); }

void Agent::warm_up(const std::stop_token& stop) {
  try {
    if (ContextKeeper* keeper = session_->context()) keeper->warm_up(stop);
  } catch (const Error&) {
    return;  // The next turn meets the same trouble, and reports it.
  }
}

Outcome Agent::run(const std::string& request, const std::stop_token& stop) {
  return session_->run(request, {}, stop);
}

Outcome Agent::run_with(const std::string& request, const std::vector<Attachment>& attachments,
                        const std::stop_token& stop) {
  return session_->run(request, attachments, stop);
}

void Agent::steer(std::string message) {
  session_->inbox().add(is_utf8(message) ? std::move(message) : escape_invalid_utf8(message));
}

std::vector<std::string> Agent::take_unused_steering() { return session_->inbox().take(); }

std::optional<UndoReport> Agent::undo(std::int64_t turn) { return session_->undo(turn); }

std::optional<UndoReport> Agent::redo(std::int64_t turn) { return session_->redo(turn); }

Outcome Agent::retry(const std::stop_token& stop, const RetryOptions& options) {
  return session_->retry(stop, options);
}

bool Agent::announce(const event::Announcement& announcement) { return session_->announce(announcement); }

std::optional<bool> Agent::ask_yes_or_no(const std::string& question, const std::stop_token& stop) {
  ContextKeeper* keeper = session_->context();
  return keeper == nullptr ? std::nullopt : side_questions(*keeper, stop)(escape_invalid_utf8(question));
}

void Agent::release() { session_->conversation().release(); }

bool Agent::compact(const std::stop_token& stop) { return session_->compact(stop); }

void Agent::reset() { session_->reset(); }

ConversationInfo Agent::conversation() const { return session_->conversation().info(); }

std::vector<Exchange> Agent::history() const {
  std::vector<Exchange> exchanges;
  for (const Entry& item : session_->conversation().read_all()) {
    if (const auto* asked = item.as<entry::Prompt>()) exchanges.push_back({asked->text});
    if (const auto* unasked = item.as<entry::Announcement>()) exchanges.push_back({"", unasked->said.text});
    const auto* response = item.as<entry::Response>();
    if (response != nullptr && !response->message.text.empty())
      exchanges.back().answer = response->message.text;
  }
  return exchanges;
}

ContextReport Agent::context() const {
  const ContextKeeper* keeper = session_->context();
  return keeper == nullptr ? ContextReport() : keeper->report();
}

}  // namespace automata
