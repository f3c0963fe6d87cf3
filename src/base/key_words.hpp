#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace automata {

/// Runs of one script, with `signs` counted as ASCII letters. Japanese has no spaces, but hiragana mostly
/// stands between the words that matter.
std::vector<std::string_view> runs_of(std::string_view text, std::string_view signs);

/// What to search for, in English or Japanese: no common words, and no endings.
std::vector<std::string> key_words_of(std::string_view text);

}  // namespace automata
