#pragma once

#include <cstddef>
#include <string_view>

// Places in UTF-8 text, as byte offsets from a place `at` between graphemes.
namespace automata::terminal {

std::size_t line_start(std::string_view text, std::size_t at);
std::size_t line_end(std::string_view text, std::size_t at);

std::size_t grapheme_before(std::string_view text, std::size_t at);
std::size_t grapheme_after(std::string_view text, std::size_t at);

/// Japanese has no spaces, so a word also ends where the script changes.
std::size_t word_before(std::string_view text, std::size_t at);
std::size_t word_after(std::string_view text, std::size_t at);

/// The start of the last run of anything but spaces.
std::size_t field_before(std::string_view text, std::size_t at);

}  // namespace automata::terminal
