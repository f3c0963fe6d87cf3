#pragma once

#include <string_view>

namespace automata {

/// How one kind of server departs from the common chat API.
struct Dialect {
  enum class Thinking { template_kwargs, reasoning_effort, top_level };
  enum class Constraint { none, schema, grammar };

  std::string_view name;
  Thinking thinking = Thinking::template_kwargs;
  Constraint constraint = Constraint::none;
  std::string_view reasoning_field = "reasoning_content";
  bool llama_fields = false;  ///< Takes `return_progress` and the thinking budget.
  std::string_view window_remedy = "Raise the context length in the server's settings.";
  bool one_at_a_time = false;  ///< It sets no memory aside, and two requests at once have brought Macs down.
};

namespace dialect {

using enum Dialect::Thinking;
using enum Dialect::Constraint;

inline constexpr Dialect kLlamaCpp{
    "llama.cpp", template_kwargs,
    grammar,     "reasoning_content",
    true,        R"(Start it with a larger --ctx-size, as in server_args = ["--ctx-size", "32768"].)"};
inline constexpr Dialect kOllama{
    "Ollama", reasoning_effort,
    schema,   "reasoning",
    false,    "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, such as 32768."};
inline constexpr Dialect kVllm{"vLLM",      template_kwargs, schema,
                               "reasoning", false,           "Start vLLM with a larger --max-model-len."};
inline constexpr Dialect kLmStudio{"LM Studio", reasoning_effort,
                                   schema,      "reasoning_content",
                                   false,       "Load the model in LM Studio with a larger context length."};
inline constexpr Dialect kMlxLm{.name = "mlx-lm", .one_at_a_time = true};
inline constexpr Dialect kMlxVlm{
    .name = "mlx-vlm", .thinking = top_level, .constraint = schema, .one_at_a_time = true};
inline constexpr Dialect kOther{"an OpenAI-compatible server"};

}  // namespace dialect
}  // namespace automata
