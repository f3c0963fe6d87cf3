#pragma once

#include <array>
#include <string_view>

namespace automata {

/// What a family puts round its calls. The form inside is told by how it begins, since models mix them.
struct CallWrapper {
  std::string_view opener;
  std::string_view closer;
  bool pads_values = true;  ///< Whether a line break on each side of a `<parameter=` value is markup.
};

inline constexpr auto kCallWrappers = std::to_array<CallWrapper>({
    {"<tool_call>", "</tool_call>"},                                 // Qwen, Hermes, GLM, Granite 4
    {"<|python_tag|>", "<|eom_id|>"},                                // Llama 3
    {"<|python_start|>", "<|python_end|>"},                          // Llama 4
    {"<|tool_call_start|>", "<|tool_call_end|>"},                    // LFM2
    {"<function_calls>", "</function_calls>"},                       // OLMo 3
    {"<|tool_call|>", "<|/tool_call|>"},                             // Granite 3, Phi-4-mini
    {"<TOOLCALL>", "</TOOLCALL>"},                                   // Nemotron
    {"<|START_ACTION|>", "<|END_ACTION|>"},                          // Command R7B
    {"Action:\n```json", "```"},                                     // Command R+
    {"<seed:tool_call>", "</seed:tool_call>", false},                // Seed-OSS
    {"<minimax:tool_call>", "</minimax:tool_call>"},                 // MiniMax M2
    {"<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"},  // Kimi K2
    {"<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>"},              // DeepSeek V3, V3.1
    {"<｜DSML｜function_calls>", "</｜DSML｜function_calls>"},       // DeepSeek V3.2
    {"<｜DSML｜tool_calls>", "</｜DSML｜tool_calls>"},               // DeepSeek V4
});

}  // namespace automata
