#include "front/edge/dialogue.hpp"

#include <algorithm>

#include "base/mark_filter.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "host/background_agent.hpp"

namespace automata::edge {
namespace {

std::string prompt_in(const SharedState& shared, const std::string& name) {
  return prompt(shared.language == "ja" ? name + "_ja" : name);
}

Settings settings_for_talk(const SharedState& shared) {
  constexpr int kHistoryCharacters = 12000;  // If the server's cache is lost, the person waits for all of it.
  Settings settings = assistant::in_main_directory(shared.settings);
  if (settings.instructions.empty()) settings.instructions = prompt_in(shared, "edge.character");
  settings.instructions += "\n\n" + prompt_in(shared, "edge.manner");
  if (settings.max_context_chars == 0 || settings.max_context_chars > kHistoryCharacters)
    settings.max_context_chars = kHistoryCharacters;
  return settings;
}

Settings settings_for_look(const SharedState& shared) {
  constexpr int kRemarkTokens = 160;
  Settings settings = settings_for_talk(shared);
  settings.max_steps = 1;
  settings.max_tokens = kRemarkTokens;
  settings.enable_thinking = false;
  settings.planning = false;
  settings.workflow.clear();
  settings.tools.clear();
  settings.ask.clear();
  settings.subagent_tools.clear();
  settings.mcp_servers.clear();
  settings.skills.clear();
  settings.memory = {};
  settings.web = {};
  return settings;
}

std::vector<Attachment> as_attached(const std::string& image) { return {{"camera", image}}; }

}  // namespace

Dialogue::~Dialogue() {
  try {
    if (!id_.empty()) shared_.archive.end(id_, std::move(agent_));
  } catch (const std::exception& error) {
    shared_.log(error.what());
  }
}

std::string Dialogue::id() {
  const std::lock_guard lock(mutex_);
  if (id_.empty()) id_ = shared_.archive.begin();
  return id_;
}

void Dialogue::keep_until_asked(const std::string& words) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back(words);
  store_waiting();
}

void Dialogue::note_asked() {
  has_begun_ = true;
  const std::lock_guard lock(mutex_);
  for (const std::string& words : asking_) {
    if (const auto found = std::ranges::find(waiting_, words); found != waiting_.end()) waiting_.erase(found);
  }
  store_waiting();
}

// With the mutex held. A full disk is the turn's to report.
void Dialogue::store_waiting() {
  try {
    if (id_.empty()) id_ = shared_.archive.begin();
    shared_.archive.keep_waiting(id_, waiting_);
  } catch (const std::exception& error) {
    shared_.log(error.what());
  }
}

Agent& Dialogue::agent() {
  if (agent_) return *agent_;
  const auto on_event = [this](const Event& happened) {
    shared_.trace(happened);
    if (std::holds_alternative<event::TurnStarted>(happened)) note_asked();
    const auto* notice = std::get_if<event::Notice>(&happened);
    if (notice != nullptr && notice->level == event::Notice::Level::warning) {
      shared_.log(notice->text);
      link_.warn_once(notice->text);
    }
    if (listener_) listener_(happened);
  };
  AgentOptions options{
      .on_event = on_event, .tools = tools_, .id = id(), .passing_pictures = true, .listed = false};
  agent_ = std::make_unique<Agent>(settings_for_talk(shared_), std::move(options));
  return *agent_;
}

void Dialogue::warm_up(const std::stop_token& session, const std::stop_token& stop) {
  if (session.stop_requested()) return;
  try {
    agent().connect(session);
    if (!stop.stop_requested()) agent().warm_up(stop);
  } catch (const Error&) {
    return;  // The first turn meets the same trouble, and reports it.
  }
}

Outcome Dialogue::answer(const std::vector<std::string>& said, const std::string& image,
                         const Listener& listener, const std::stop_token& stop) {
  using Status = Outcome::Status;
  has_begun_ = false;
  if (stop.stop_requested()) return {Status::interrupted};
  try {
    agent().connect(stop);
  } catch (const std::exception& error) {
    return {stop.stop_requested() ? Status::interrupted : Status::failed, "",
            escape_invalid_utf8(error.what())};
  }
  listener_ = listener;
  asking_ = said;
  const std::string words = join(said, "\n");
  Outcome outcome =
      image.empty() ? agent_->run(words, stop) : agent_->run_with(words, as_attached(image), stop);
  if (!image.empty() && outcome.status == Status::failed && !has_begun_) {
    link_.warn_once("The image is left out. " + outcome.reason);
    outcome = agent_->run(words, stop);
  }
  listener_ = nullptr;
  return outcome;
}

// With its mark, since a model leaves out what its own earlier replies lack.
void Dialogue::note_unasked(const std::string& text, Emotion emotion) {
  agent().announce(
      {.text = fmt::format("[{}] {}", name_of(emotion), text), .time = std::chrono::system_clock::now()});
}

std::string Dialogue::remark_on(const std::string& image, const std::stop_token& stop) {
  Settings settings = settings_for_look(shared_);
  const std::string id = shared_.archive.begin();
  bool has_answered = false;
  const auto on_event = [&](const Event& happened) {
    shared_.trace(happened);
    if (std::holds_alternative<event::ReplyFinished>(happened)) has_answered = true;
  };
  std::optional<Agent> looker(
      std::in_place, std::move(settings),
      AgentOptions{.on_event = on_event, .id = id, .background = true, .passing_pictures = true});
  const Outcome outcome =
      looker->run_with(prompt_in(shared_, "edge.look") + shared_.remarks.recent(), as_attached(image), stop);
  const auto ask = [&](const std::string& question) -> std::optional<bool> {
    try {
      return looker->ask_yes_or_no(question, stop);
    } catch (const Cancelled&) {
      return std::nullopt;  // The session sees the stop too, and says nothing.
    }
  };
  const bool is_news = outcome.status == Outcome::Status::done &&
                       shared_.remarks.is_news(MarkFilter().filter_all(outcome.answer), ask);
  looker.reset();
  shared_.archive.discard(id);
  if (outcome.status == Outcome::Status::failed && !has_answered) throw Error(outcome.reason);
  return is_news ? outcome.answer : "";
}

}  // namespace automata::edge
