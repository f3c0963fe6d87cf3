#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "automata/error.hpp"
#include "model/model.hpp"

namespace automata {

struct FittedArguments {
  Json values = Json::object();
  /// Names that the tool does not have. `additionalProperties` keeps them.
  std::vector<std::string> ignored;
};

/// Checks arguments against the tool's schema. With `repair`, what has only one meaning is fixed: a value of
/// the wrong type, or a name that is slightly off. Otherwise throws Error, with one line for the model.
/// An object or array as the `content` of a JSON file becomes that file's text.
FittedArguments fit_arguments(const ToolSpec& tool, const Json& given, bool repair);

/// Whether a tool of that kind changes nothing, so that a misread call does no harm.
bool is_read_only(Tool::Kind kind);

/// Those of the `ignored` arguments that may ask for something else than the call would do without them.
/// `makes_new_file` says that the call writes to a path where nothing is yet.
std::vector<std::string> meaningful_extras(const std::vector<std::string>& ignored, const Json& given,
                                           const Json& fitted, bool makes_new_file);

/// One line for the model.
Error extra_arguments_error(const Tool& tool, const std::vector<std::string>& extras);

}  // namespace automata
