#pragma once

#include <string>
#include <string_view>

#include "tools/shell/command_policy.hpp"

namespace automata {

/// Names the setting that opens a hidden path or a withheld variable which the command or its output speaks
/// of. Empty if there is none. It does not read error messages, which come in the person's language.
std::string hint_on_what_is_closed(const CommandSandbox& sandbox, std::string_view command,
                                   std::string_view output, bool failed);

}  // namespace automata
