#pragma once

#include <string>
#include <vector>

#include "agent/aids/file_choice.hpp"

namespace automata {

/// How a command that meets the wish may begin; empty if its words do not tell. A weak model knows a
/// program's arguments better than it knows which program to use.
std::vector<std::string> command_openings(const Wish& wish);

/// Changes the name in those of the files that hold it.
std::string renaming_command(const Renaming& renaming, const std::vector<SmallFile>& files);

}  // namespace automata
