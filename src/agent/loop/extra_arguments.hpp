#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "automata/error.hpp"
#include "model/model.hpp"

namespace automata {

/// Whether it is one of our tools that only look things up, so that a call which is misread does no harm.
bool only_looks(std::string_view tool);

/// Those of the `ignored` arguments that may ask for something else than the call would do without them.
/// `makes_new_file` says that the call writes to a path where nothing is yet.
std::vector<std::string> meaningful_extras(const std::vector<std::string>& ignored, const Json& given,
                                           const Json& fitted, bool makes_new_file);

/// One line for the model.
Error complaint_about_extras(const ToolSpec& tool, const std::vector<std::string>& extras);

}  // namespace automata
