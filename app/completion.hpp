#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace automata {

/// What a shell may put in place of the last of `words`, which follow the program's name. Each line is a
/// word, a tab and its meaning. A lone `:files` or `:folders` leaves it to the shell.
std::vector<std::string> completions(const CLI::App& app, const std::vector<std::string>& words);

}  // namespace automata
