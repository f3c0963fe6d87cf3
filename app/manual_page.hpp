#pragma once

#include <string>

namespace CLI {
class App;
}

namespace automata {

/// The sections OPTIONS and COMMANDS of the manual page, in roff, from the same source as `--help`.
std::string manual_sections(const CLI::App& app);

}  // namespace automata
