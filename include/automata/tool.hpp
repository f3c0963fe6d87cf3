#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "automata/attachment.hpp"
#include "automata/json.hpp"

namespace automata {

struct ToolResult {
  std::string text;  ///< For the model. Cut to ToolContext::max_bytes if longer.
  bool ok = true;
  std::string summary;  ///< For the person: one short line.
  std::string diff;     ///< For the person: unified hunks.
  /// Scaled down for a model that sees; any other is told that they are left out.
  std::vector<Image> images;
  bool images_pass = false;  ///< As AgentOptions::passing_pictures, for these.
};

/// Valid during one call.
struct ToolContext {
  std::stop_token stop;
  std::size_t max_bytes = 16000;  ///< The share of the model's window that one result may take.
  std::function<void(std::string_view)> show = [](std::string_view) {};  ///< Streams output to the person.
  bool sees_images = false;  ///< Whether the model can be shown ToolResult::images.
  std::string call_id;       ///< As in the call's events.
};

struct Tool {
  /// What the tool may do to the working directory, which decides what is saved for undo.
  enum class Effect {
    none,
    writes_path,  ///< Changes only the file that its `path` argument names.
    writes_any,
  };

  std::string name;
  std::string description;
  /// A JSON schema of type object. Keep it flat, with the main argument first.
  Json parameters = {{"type", "object"}, {"properties", Json::object()}};
  Effect effect = Effect::none;
  /// Gets arguments that fit `parameters`. The message of a std::exception becomes a failed result.
  std::function<ToolResult(const Json& arguments, const ToolContext&)> run;
  /// It keeps off the files that undo cannot cover, as run_command does through its sandbox. Otherwise, if
  /// there are such files and it has an `effect`, the person is asked before it runs.
  bool spares_unsaved_files = false;
};

}  // namespace automata
