#include "model/client/server_errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

int number_after(std::string_view text, std::initializer_list<std::string_view> phrases) {
  for (const std::string_view phrase : phrases) {
    const std::size_t at = text.find(phrase);
    const std::int64_t number =
        at == std::string_view::npos ? 0 : leading_number(text.substr(at + phrase.size()));
    if (number > 0 && std::in_range<int>(number)) return static_cast<int>(number);
  }
  return 0;
}

template <class Overflow>
[[noreturn]] void throw_overflow(const std::string& shown, const std::string& lower, const Json& error) {
  const int window =
      std::max(count_at(error, "n_ctx"),
               number_after(lower, {"context length of only ", "maximum context length is ",
                                    "max_model_len=", "max_total_tokens=", "max_kv_size is "}));
  // Not vLLM's "at least N", which is the window less `max_tokens`, and says nothing of the prompt.
  const int prompt_tokens =
      std::max(count_at(error, "n_prompt_tokens"), number_after(lower, {"keep the first "}));
  throw Overflow(shown, window, prompt_tokens);
}

}  // namespace

std::string error_message(std::string_view body) {
  const Json reply = parse_json(body).value_or(Json());
  for (const std::string& text : {text_at(member(reply, "error"), "message"), text_at(reply, "error"),
                                  text_at(reply, "message"), text_at(reply, "detail")}) {
    if (!text.empty()) return std::string(utf8_head(text, 600));
  }
  return escape_invalid_utf8(utf8_head(trim(body), 300));
}

void throw_server_error(int status, std::string_view body) {
  const Json reply = parse_json(body).value_or(Json());
  const Json& error = member(reply, "error");
  const std::string message = error_message(body);
  const std::string lower = ascii_lower(message + " " + text_at(error, "type"));
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(lower, phrase); });
  };
  const std::string shown = status == 200 ? "The model server failed: " + message
                                          : fmt::format("The model server answered {}: {}", status, message);

  // The words come before the status, which servers choose freely: mlx_lm gives 404 for a template's error.
  // These go first, since they quote what the model wrote, which may hold any of the later phrases.
  if (says({"error parsing tool call", "xml syntax error", "failed to parse input",
            "does not match the expected"})) {
    throw OutputRejected(shown);
  }
  if (says({"output tokens", "in the completion", "greater than max_model_len", "max_tokens' or",
            "max generation)"})) {
    throw_overflow<ReplyLimitTooHigh>(shown, lower, error);
  }
  if (says({"context size", "context_size", "context length", "context_length", "context window",
            "no user query found"})) {
    throw_overflow<ContextOverflow>(shown, lower, error);
  }
  if (says({"only 'text' content type", "image input is not supported"})) {
    throw Error(shown +
                "\nThis model takes no images. Serve a vision model, as `server --backend router` does.");
  }
  if (says({"generation thread died"})) throw ServerGone(shown + "\nLook at its log, and start it again.");
  if (says({"tool", "function call"}) &&
      says({"not support", "unsupported", "enable-auto-tool-choice", "requires --jinja"})) {
    throw ToolsRefused(shown +
                       "\nSet `tool_mode` to \"constrained\" or \"prompt\", or take it out of agent.toml.");
  }
  if (status / 100 == 4 &&
      says({"chat_template_kwargs", "reasoning_effort", "enable_thinking", "support thinking"})) {
    throw ThinkingFieldRefused(shown);
  }
  if (status == 429 || status == 502 || status == 503 || status == 504)
    throw PassingFailure(shown, says({"loading"}));
  if (status == 401 || status == 403) {
    throw KeyRefused(shown + "\nPut its key in a variable, and name that as `api_key_env` in agent.toml.");
  }
  if (status == 404 && !says({"template"})) {
    throw Error(shown + "\nCheck `model`, and `base_url`, which usually ends in /v1.");
  }
  throw Error(shown);
}

}  // namespace automata
