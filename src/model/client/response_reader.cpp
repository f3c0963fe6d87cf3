#include "model/client/response_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "model/calls/json_repair.hpp"
#include "model/client/server_errors.hpp"

namespace automata {

void ResponseReader::feed(std::string_view bytes) {
  constexpr std::size_t kMaxResponseBytes = std::size_t{128} << 20;
  size_ += bytes.size();
  if (size_ > kMaxResponseBytes) throw Error("The model server sent over 128 MiB in one reply.");
  if (!first_byte_ && !trim(bytes).empty()) first_byte_ = trim(bytes).front();
  if (first_byte_ == '{') {
    whole_ += bytes;
  } else {
    events_.feed(bytes);
  }
}

bool ResponseReader::finish() {
  if (first_byte_ == '<')
    throw Error("A web page answered, and not a model. Check `base_url`; it usually ends in /v1.");
  if (first_byte_ == '{') return take_json(whole_);
  events_.finish();
  return done_ || assembler_.has_finish_reason();
}

bool ResponseReader::take_json(std::string_view text) {
  const auto [chunk, passed_limit] = parse_json_within_limits(text);
  if (!passed_limit.empty())
    throw Error(fmt::format("The model server sent JSON that {}. Look at its log.", passed_limit));
  if (chunk) assembler_.add(*chunk);
  return chunk.has_value();
}

void ResponseReader::take_event(std::string_view data) {
  if (trim(data) == "[DONE]") {
    done_ = true;
  } else if (!take_json(data) && !trim(data).empty()) {
    // To go on would leave a hole in the text, or in a file.
    throw PassingFailure("The model server sent a piece that is not JSON", false, assembler_.last_call());
  }
}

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

  CallDraft* draft = draft_continued_by(incoming, first_in_list);
  if (draft == nullptr) {
    if (drafts_.size() == kMaxCallsInReply) throw OutputRejected(kTooManyCalls);
    draft = &drafts_.emplace_back(CallDraft{incoming.index, incoming.id});
  }
  const bool is_whole_call_again = !incoming.id.empty() && incoming.id == draft->id &&
                                   incoming.arguments == draft->arguments && parse_json(draft->arguments);
  if (is_whole_call_again) return;
  if (draft->name.empty()) draft->name = incoming.name;
  draft->arguments += incoming.arguments;
  if (draft->name.empty() && incoming.arguments.empty()) return;
  has_output_ = true;
  notify_(event::CallDraft{draft->name, incoming.arguments});
}

// Some servers give every call the same index, or none; others give every piece a fresh id, or a fresh index.
ReplyAssembler::CallDraft* ReplyAssembler::draft_continued_by(const CallDraft& piece, bool first_in_list) {
  const auto draft = std::find_if(drafts_.rbegin(), drafts_.rend(), [&](const CallDraft& known) {
    return piece.index.is_null() || known.index == piece.index;
  });
  if (draft == drafts_.rend()) {
    const bool begins_call =
        !piece.name.empty() && (piece.arguments.empty() || piece.arguments.starts_with('{'));
    if (begins_call || piece.id.empty() || drafts_.empty() || drafts_.back().id != piece.id ||
        parse_json(drafts_.back().arguments))
      return nullptr;
    drafts_.back().index = piece.index;
    return &drafts_.back();
  }
  const bool starts_another =
      !piece.name.empty() && !draft->name.empty() &&
      (!first_in_list || (piece.id.empty() ? piece.arguments.starts_with('{') && parse_json(draft->arguments)
                                           : piece.id != draft->id));
  return starts_another ? nullptr : &*draft;
}

// One id alone does not make one call, since some servers give all calls the same.
void ReplyAssembler::drop_repeated_drafts() {
  std::vector<CallDraft> kept;
  for (CallDraft& draft : drafts_) {
    const auto same = std::ranges::find_if(kept, [&](const CallDraft& known) {
      if (draft.id.empty() || known.id != draft.id || known.name != draft.name) return false;
      if (draft.arguments.starts_with(known.arguments)) return true;
      const std::optional<Json> arguments = parse_json(draft.arguments);
      const std::optional<Json> earlier = parse_json(known.arguments);
      return arguments && earlier && *arguments == *earlier;
    });
    if (same == kept.end()) {
      kept.push_back(std::move(draft));
    } else {
      *same = std::move(draft);
    }
  }
  drafts_ = std::move(kept);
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
  drop_repeated_drafts();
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
