#pragma once

#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace automata {

/// The offered tool that `name` stands for, or null. With `repair`, a name that is slightly off is taken too,
/// if it is near only one.
const ToolSpec* find_tool(std::string_view name, const std::vector<ToolSpec>& tools, bool repair = true);

/// "readFile" and "read-file" as "read_file".
std::string snake_case(std::string_view name);

}  // namespace automata
