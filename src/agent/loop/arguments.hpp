#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

namespace automata {

struct FittedArguments {
  Json values = Json::object();
  std::vector<std::string>
      ignored;  ///< Names that the tool does not have. `additionalProperties` keeps them.
};

/// Checks arguments against the tool's schema. With `repair`, what has only one meaning is fixed: a value of
/// the wrong type, or a name that is slightly off. Otherwise throws Error, with one line for the model.
FittedArguments fit_arguments(const ToolSpec& tool, const Json& given, bool repair);

}  // namespace automata
