#pragma once

#include <fmt/ranges.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace automata {

std::string_view trim(std::string_view text);
std::string_view trim_end(std::string_view text);

/// Each line keeps its "\n", so the pieces add up to the text.
std::vector<std::string_view> split_lines(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view first_line(std::string_view text);

template <class Parts>
std::string join(const Parts& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string ascii_lower(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// For C libraries.
inline const unsigned char* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

/// `list` is words with a space between them.
bool is_among(std::string_view word, std::string_view list);

/// Drops `prefix` from the front of `text` if it is there.
bool consume(std::string_view& text, std::string_view prefix);

/// The number that `text` begins with, or `otherwise`.
std::int64_t leading_number(std::string_view text, std::int64_t otherwise = 0);
/// Empty unless `text` is digits alone, and their number fits.
std::optional<std::int64_t> whole_number(std::string_view text);

/// A Markdown fence longer than any that the text holds, so that none in it ends the block.
std::string fence_for(std::string_view text);

/// "1 line", "2 lines".
std::string counted(std::size_t count, std::string_view noun);

std::size_t edit_distance(std::string_view left, std::string_view right);

/// The candidate most like `word`.
std::string closest(std::string_view word, const std::vector<std::string>& candidates);

/// As closest, but empty if even that one is far off.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace automata
