#include "model/calls/recovery.hpp"

#include <array>

#include "base/text.hpp"
#include "model/calls/json_repair.hpp"
#include "model/calls/markers.hpp"
#include "model/calls/python_literal.hpp"
#include "model/calls/text_form.hpp"

namespace automata {
namespace {

constexpr auto kStrays = std::to_array<std::string_view>(
    {"<|tool_call>", "<|tool_call", "<tool_call|>", "</tool_call>", "<tool_call>"});

bool ends_a_sentence(std::string_view text) {
  constexpr auto kEnds = std::to_array<std::string_view>({".", "!", "。", "！"});
  text = trim_end(text);
  return std::ranges::any_of(kEnds, [&](std::string_view end) { return text.ends_with(end); });
}

// Whether `text` begins as a call without markup does: "{", "[{" or "[NAME(". Empty if it ends too soon to
// say.
std::optional<bool> begins_bare_call(std::string_view text) {
  if (!consume(text, "[")) return text.starts_with('{');
  constexpr std::size_t kReach = 200;
  const std::string_view inside = after_blanks(text.substr(0, kReach));
  const std::size_t name = leading_name(inside).size();
  if (name < inside.size()) return inside[name] == (name == 0 ? '{' : '(');
  return text.size() < kReach ? std::nullopt : std::optional(false);
}

// Finds where in a growing text a call could begin: not in quoted text, and not in mid-sentence.
class CallSpotter {
 public:
  explicit CallSpotter(const RecoveryRules& rules) : rules_(&rules) {}

  std::size_t position() const { return position_; }

  /// Moves on to the next such place and returns true, or as far as is certain and returns false.
  bool seek(std::string_view text, bool complete) {
    for (; position_ < text.size(); pass(text)) {
      std::string_view rest = text.substr(position_);
      const std::optional<bool> bare = blank_so_far_ ? begins_bare_call(rest) : false;
      const bool undecided = !complete && (!bare.has_value() || could_become_marker(rest, call_openers()));
      if (!undecided && bare != true && !consume_marker(rest, call_openers())) continue;
      const bool is_fence = text[position_] == '`';
      if (!(is_fence ? rules_->tool_fences : rules_->other_syntaxes) || code_.quoted()) continue;
      if (code_.at_line_start() || is_fence || ends_a_sentence(text.substr(0, position_))) return !undecided;
    }
    return false;
  }

  void pass(std::string_view text) {
    blank_so_far_ = blank_so_far_ && trim(text.substr(position_, 1)).empty();
    code_.add(text[position_++]);
  }

 private:
  const RecoveryRules* rules_;
  CodeTracker code_;
  std::size_t position_ = 0;
  bool blank_so_far_ = true;
};

std::string_view without_stray_markers(std::string_view text) {
  for (const std::string_view stray : kStrays) {
    if (trim_end(text).ends_with(stray)) text = trim_end(text.substr(0, text.rfind(stray)));
  }
  return text;
}

// Without an end that would go if a call followed: blank space, and what is or may become a stray marker.
std::string_view without_doubtful_end(std::string_view text) {
  constexpr std::size_t kLongestStray = 12;
  while (true) {
    text = trim_end(text);
    std::string_view end = text.substr(text.size() - std::min(text.size(), kLongestStray));
    end.remove_prefix(std::min(end.rfind('<'), end.size()));
    const auto begins_so = [&](std::string_view stray) { return stray.starts_with(end); };
    if (end.empty() || std::ranges::none_of(kStrays, begins_so)) return text;
    text.remove_suffix(end.size());
  }
}

// LFM2 says what it is doing right after the call, in a new sentence.
bool is_remark_on_call(std::string_view text, std::string_view rest) {
  return text.substr(0, text.size() - rest.size()).ends_with("<|tool_call_end|>") && rest.front() >= 'A' &&
         rest.front() <= 'Z';
}

struct FoundCalls {
  std::vector<ToolCall> calls;
  bool text_follows = false;
};

// The run of calls at `start`, if the text around it shows that they are meant.
FoundCalls calls_meant_at(std::string_view text, std::size_t start, const RecoveryRules& rules) {
  std::string_view rest = text.substr(start);
  const bool fenced = rest.starts_with(kToolFence);
  const bool bare = begins_bare_call(rest) == true;
  std::vector<ToolCall> calls;
  while (true) {
    std::vector<ToolCall> more = read_written_calls(rest, rules.tools);
    if (more.empty()) break;
    std::ranges::move(more, std::back_inserter(calls));
  }
  const bool text_follows = !trim(without_stray_markers(rest)).empty();
  if (fenced) {
    const bool is_block = first_line(text.substr(start + kToolFence.size())).find_first_not_of(" {") != 0;
    if (calls.empty() && is_block)
      calls.push_back({.id = new_call_id(), .name = "tool", .fault = ToolCall::Fault::malformed});
    return {std::move(calls), text_follows};
  }
  const auto offered = [&](const ToolCall& call) { return find_tool(call.name, rules.tools) != nullptr; };
  // Words on both sides make it a quotation. Words only after it are a result that the model made up.
  const bool stands_alone =
      !text_follows || (!bare && trim(text.substr(0, start)).empty() &&
                        (trim(first_line(rest)).empty() || is_remark_on_call(text, rest)));
  if (!stands_alone || !std::ranges::all_of(calls, offered)) return {};
  return {std::move(calls), text_follows};
}

// Takes the calls off the end of `text`.
FoundCalls extract_calls(std::string& text, const RecoveryRules& rules) {
  constexpr int kMaxCandidates = 64;
  CallSpotter spotter(rules);
  for (int tried = 0; tried < kMaxCandidates && spotter.seek(text, /*complete=*/true);
       ++tried, spotter.pass(text)) {
    FoundCalls found = calls_meant_at(text, spotter.position(), rules);
    if (found.calls.empty()) continue;
    text.resize(trim_end(std::string_view(text).substr(0, spotter.position())).size());
    return found;
  }
  return {};
}

// Shows text until something that may be a call begins, and the rest as a draft.
class MarkupScreen {
 public:
  MarkupScreen(const RecoveryRules& rules, const Listener& notify) : spotter_(rules), notify_(&notify) {}

  void feed(const std::string& piece) {
    text_ += piece;
    if (holding_) return (*notify_)(event::CallDraft{"", piece});
    holding_ = spotter_.seek(text_, /*complete=*/false);
    show(without_doubtful_end(std::string_view(text_).substr(0, spotter_.position())));
    if (holding_) (*notify_)(event::CallDraft{"", text_.substr(spotter_.position())});
  }

  void show(std::string_view text) {
    if (text.size() <= shown_) return;
    (*notify_)(event::Text{std::string(text.substr(shown_))});
    shown_ = text.size();
  }

 private:
  CallSpotter spotter_;
  const Listener* notify_;
  std::string text_;
  std::size_t shown_ = 0;
  bool holding_ = false;
};

}  // namespace

Reply complete_with_recovery(const Model& model, const Request& request, const RecoveryRules& rules,
                             const Listener& notify, const std::stop_token& stop) {
  MarkupScreen screen(rules, notify);
  const Listener screened = feeding(screen, [&] { return MarkupScreen(rules, notify); }, notify);
  Reply reply = model(request, screened, stop);
  Message& message = reply.message;
  message.written = message.text;

  FoundCalls found = extract_calls(message.text, rules);
  if (found.calls.empty() && message.calls.empty() && trim(message.text).empty() &&
      reply.stop == Reply::Stop::finished) {
    found = extract_calls(message.reasoning, rules);
  }
  if (found.calls.size() > kMaxCallsInReply && message.calls.empty()) {
    notify(event::ReplyDiscarded{kTooManyCalls});
    return {.stop = Reply::Stop::rejected};
  }
  if (found.text_follows) message.written.clear();
  // Otherwise the text only repeats the real ones.
  if (message.calls.empty()) message.calls = std::move(found.calls);
  if (!message.calls.empty()) message.text = std::string(without_stray_markers(message.text));
  screen.show(message.text);
  return reply;
}

}  // namespace automata
