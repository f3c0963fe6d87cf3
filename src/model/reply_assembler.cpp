#include "model/reply_assembler.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "model/call_limits.hpp"
#include "model/json_repair.hpp"
#include "model/server_errors.hpp"

namespace automata {

void ReplyAssembler::add(const Json& chunk) {
  if (!member(chunk, "error").is_null()) throw_server_error(200, dump(chunk));
  const Json& choice = first_element(member(chunk, "choices"));
  add_delta(choice.contains("delta") ? member(choice, "delta") : member(choice, "message"));
  if (std::string reason = text_at(choice, "finish_reason"); !reason.empty())
    finish_reason_ = std::move(reason);
  add_counts(chunk);
}

void ReplyAssembler::add_delta(const Json& delta) {
  std::string reasoning = text_at(delta, "reasoning_content");
  if (reasoning.empty()) reasoning = text_at(delta, "reasoning");
  std::string text = text_at(delta, "content");
  has_output_ = has_output_ || !reasoning.empty() || !text.empty();
  reply_.message.reasoning += reasoning;
  reply_.message.text += text;
  if (!reasoning.empty()) notify_(event::Reasoning{std::move(reasoning)});
  if (!text.empty()) notify_(event::Text{std::move(text)});

  bool first = true;
  for (const Json& piece : member(delta, "tool_calls")) add_call(piece, std::exchange(first, false));
}

void ReplyAssembler::add_call(const Json& piece, bool first_in_list) {
  const Json& function = member(piece, "function");
  const Json& arguments = member(function, "arguments");
  const CallDraft incoming{member(piece, "index"), text_at(piece, "id"), text_at(function, "name"),
                           arguments.is_structured() ? dump(arguments) : text_at(function, "arguments")};

  // Some servers give every call the same index, or none; others give every piece a fresh id.
  auto draft = std::find_if(drafts_.rbegin(), drafts_.rend(), [&](const CallDraft& known) {
    return incoming.index.is_null() || known.index == incoming.index;
  });
  const bool starts_another = draft != drafts_.rend() && !incoming.name.empty() && !draft->name.empty() &&
                              (!first_in_list || (incoming.id.empty() ? incoming.arguments.starts_with('{') &&
                                                                            parse_json(draft->arguments)
                                                                      : incoming.id != draft->id));
  if (draft == drafts_.rend() || starts_another) {
    if (drafts_.size() == kMaxCallsInReply) throw OutputRejected(kTooManyCalls);
    drafts_.push_back({incoming.index, incoming.id});
    draft = drafts_.rbegin();
  }
  if (draft->name.empty()) draft->name = incoming.name;
  draft->arguments += incoming.arguments;
  if (draft->name.empty() && incoming.arguments.empty()) return;
  has_output_ = true;
  notify_(event::CallDraft{draft->name, incoming.arguments});
}

void ReplyAssembler::add_counts(const Json& chunk) {
  Usage& usage = reply_.usage;
  if (const Json& progress = member(chunk, "prompt_progress"); progress.is_object()) {
    const int cached = count_at(progress, "cache");
    notify_(event::Prefill{std::max(count_at(progress, "processed") - cached, 0),
                           std::max(count_at(progress, "total") - cached, 0)});
  }
  if (const Json& counts = member(chunk, "usage"); counts.is_object()) {
    usage.prompt_tokens = count_at(counts, "prompt_tokens");
    usage.completion_tokens = count_at(counts, "completion_tokens");
    usage.cached_tokens =
        std::max(usage.cached_tokens, count_at(member(counts, "prompt_tokens_details"), "cached_tokens"));
  }
  if (const Json& timings = member(chunk, "timings"); timings.contains("prompt_n")) {
    usage = {count_at(timings, "cache_n") + count_at(timings, "prompt_n"), count_at(timings, "cache_n"),
             count_at(timings, "predicted_n"), std::max(number_at(timings, "predicted_per_second"), 0.0)};
  }
}

Reply ReplyAssembler::finish(bool repair) {
  std::vector<ToolCall>& calls = reply_.message.calls;
  for (const CallDraft& draft : drafts_) {
    if (!draft.name.empty()) calls.push_back(call_from_text(draft.name, draft.arguments, repair));
  }
  if (finish_reason_ == "length") {
    reply_.stop = Reply::Stop::length;
    // Some servers close the JSON themselves, so the last call cannot be believed even if it parses.
    if (!calls.empty())
      calls.back() = {calls.back().id, calls.back().name, Json::object(), ToolCall::Fault::cut_off};
  }
  // mlx_lm drops a call that it cannot parse, and still says that there was one.
  if (finish_reason_ == "tool_calls" && calls.empty() && reply_.message.text.empty())
    reply_.stop = Reply::Stop::rejected;
  return std::move(reply_);
}

}  // namespace automata
