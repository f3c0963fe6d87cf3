#include <algorithm>

#include "agent/context/request_builder.hpp"
#include "aids/aids.hpp"
#include "aids/request_words.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "memory/memory_tools.hpp"
#include "memory/record.hpp"

namespace automata::memory {
namespace {

/// What the model can read already.
class InView {
 public:
  InView(const Conversation& conversation, const std::string& request)
      : conversation_(conversation.info().id), live_(unsummarised(conversation.entries())), text_(request) {
    for (const Message& message : messages_of(conversation.entries())) {
      text_.append("\n").append(message.text);
      for (const ToolCall& call : message.calls)
        text_.append("\n").append(text_at(call.arguments, "content"));
    }
  }

  bool has(const Record& memory, const std::string& zone, std::size_t shown_bytes) const {
    const bool is_cut = memory.text.size() > shown_bytes;  // Another part of it may have been shown.
    return is_of_live_turn(memory) || contains(text_, memory.text) ||
           contains(text_, is_cut ? label_of(memory, zone) : line_of(memory, zone, {}, shown_bytes));
  }

 private:
  bool is_of_live_turn(const Record& memory) const {
    if (live_.empty() || memory.conversation != conversation_ || memory.turn < live_.front().id) return false;
    return std::chrono::milliseconds(memory.time + 1000) > live_.front().time.time_since_epoch();
  }

  const std::string& conversation_;
  std::span<const Entry> live_;
  std::string text_;
};

bool was_told(const Record& memory) {
  return memory.kind == Kind::fact || (memory.speaker == kUser && !asks_without_telling(memory.text));
}

// "Thanks!" has none, though it means much the same as many an old turn.
bool has_topic(const std::vector<QueryTerm>& terms) {
  double words = 0;
  for (const QueryTerm& term : terms) words += term.weight;
  return words > 0.5;
}

}  // namespace

void add_pinned(Store& store, const Conversation& conversation, entry::Prompt& request) {
  const entry::Prompt* last_shown = nullptr;
  for (const Entry& item : unsummarised(conversation.entries())) {
    const auto* asked = item.as<entry::Prompt>();
    if (asked != nullptr && asked->details.contains(kPinnedIds)) last_shown = asked;
  }
  std::string lines;
  Json ids = Json::array();
  for (const Record& memory : store.pinned()) {
    const std::string id = replace_all(memory.id, "\n", " ");
    lines += fmt::format("[{}] {}\n", id, dump(memory.text));
    ids.push_back(id);
  }
  const std::string profile = prompt("memory.profile") + "\n" +
                              (lines.empty() ? prompt("memory.profile_empty") + "\n" : lines) + "\n";
  if (last_shown == nullptr ? lines.empty() : contains(last_shown->context, profile)) return;
  request.context += profile;
  request.details[kPinnedIds] = std::move(ids);
}

void add_recalled(OpenMemory& memory, const Turn& turn, entry::Prompt& request) {
  constexpr std::size_t kCandidates = 50;
  constexpr std::size_t kShownBytes = 400;
  constexpr int kMaxLines = 5;
  const std::vector<Record> found =
      memory.find({.text = request.text, .limit = kCandidates, .only_relevant = true}, turn.stop);
  const std::vector<QueryTerm> terms = query_terms(request.text);
  if (found.empty() || !has_topic(terms)) return;
  // A weak model overlooks what it was told a few turns ago, unless that stands beside the question.
  const bool repeats = aids_constrained_mode(turn, Aid::memory_context) && asks_for_a_fact(request.text);
  const std::string& zone = turn.settings.timezone;
  const int window = turn.context.budget();
  const InView view(turn.conversation, request.text);
  const std::string opening = prompt("memory.recalled") + "\n";
  int tokens_left = std::min((window > 0 ? window : 8192) / 16, 800) - estimate_tokens(opening);
  std::vector<std::string_view> taken;
  std::string lines;
  for (const Record& one : found) {
    if (one.pinned || std::ranges::count(taken, one.text) > 0) continue;
    if (!(repeats && was_told(one)) && view.has(one, zone, kShownBytes)) continue;
    const std::string line = line_of(one, zone, terms, kShownBytes) + "\n";
    if (estimate_tokens(line) > tokens_left) continue;
    tokens_left -= estimate_tokens(line);
    lines += line;
    taken.emplace_back(one.text);
    request.details[kRecalledIds].push_back(one.id);
    request.taint = std::max(request.taint, one.source);
    if (taken.size() == kMaxLines) break;
  }
  if (!lines.empty()) request.context += opening + lines + "\n";
}

}  // namespace automata::memory
