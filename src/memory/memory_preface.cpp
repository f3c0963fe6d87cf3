#include "memory/memory_preface.hpp"

#include <algorithm>

#include "agent/aids/request_words.hpp"
#include "agent/context/request_builder.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "memory/wording.hpp"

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

  bool has(const Memory& memory, const std::string& zone, std::size_t shown_bytes) const {
    const bool is_cut = memory.text.size() > shown_bytes;  // Another part of it may have been shown.
    return is_of_live_turn(memory) || contains(text_, memory.text) ||
           contains(text_, is_cut ? label_of(memory, zone) : line_of(memory, zone, {}, shown_bytes));
  }

 private:
  bool is_of_live_turn(const Memory& memory) const {
    if (live_.empty() || memory.conversation != conversation_ || memory.turn < live_.front().id) return false;
    return std::chrono::milliseconds(memory.time + 1000) > live_.front().time.time_since_epoch();
  }

  const std::string& conversation_;
  std::span<const Entry> live_;
  std::string text_;
};

bool was_told(const Memory& memory) {
  return memory.kind == Kind::fact || (memory.speaker == kPerson && !asks_without_telling(memory.text));
}

// "Thanks!" has none, though it means much the same as many an old turn.
bool has_topic(const std::vector<QueryTerm>& terms) {
  double words = 0;
  for (const QueryTerm& term : terms) words += term.weight;
  return words > 0.5;
}

}  // namespace

std::string profile_preface(Store& store, const Conversation& conversation) {
  const std::string opening = prompt("memory.profile") + "\n";
  std::string_view shown;
  for (const Entry& item : unsummarised(conversation.entries())) {
    const auto* asked = item.as<entry::Prompt>();
    const std::size_t at = asked == nullptr ? std::string::npos : asked->context.find(opening);
    if (at != std::string::npos) shown = std::string_view(asked->context).substr(at);
  }
  std::string lines;
  for (const Memory& memory : store.pinned())
    lines += fmt::format("[{}] {}\n", replace_all(memory.id, "\n", " "), dump(memory.text));
  if (lines.empty() && shown.empty()) return "";
  std::string profile = opening + (lines.empty() ? prompt("memory.profile_empty") + "\n" : lines) + "\n";
  if (shown.starts_with(profile)) profile.clear();
  return profile;
}

std::string recall_preface(OpenMemory& memory, const Conversation& conversation, const RecallRequest& request,
                           const std::string& zone, const std::stop_token& stop) {
  constexpr std::size_t kCandidates = 50;
  constexpr std::size_t kShownBytes = 400;
  constexpr int kMostLines = 5;
  const std::vector<Memory> found =
      memory.find({.text = request.text, .limit = kCandidates, .only_relevant = true}, stop);
  const std::vector<QueryTerm> terms = query_terms(request.text);
  if (found.empty() || !has_topic(terms)) return "";
  const InView view(conversation, request.text);
  const std::string opening = prompt("memory.recalled") + "\n";
  int tokens_left =
      std::min((request.window > 0 ? request.window : 8192) / 16, 800) - estimate_tokens(opening);
  std::vector<std::string_view> taken;
  std::string lines;
  for (const Memory& one : found) {
    if (one.pinned || std::ranges::count(taken, one.text) > 0) continue;
    if (!(request.repeats_what_was_told && was_told(one)) && view.has(one, zone, kShownBytes)) continue;
    const std::string line = line_of(one, zone, terms, kShownBytes) + "\n";
    if (estimate_tokens(line) > tokens_left) continue;
    tokens_left -= estimate_tokens(line);
    lines += line;
    taken.emplace_back(one.text);
    if (taken.size() == kMostLines) break;
  }
  return lines.empty() ? "" : opening + lines + "\n";
}

}  // namespace automata::memory
