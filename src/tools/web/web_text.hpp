#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Making strangers' text fit to stand in a tool's result.
namespace automata {

/// Valid UTF-8 with no control characters but tabs and newlines, no invisible writing, nothing that would
/// close the fence of `web.data`, and no chat template's token of the form <|name|>.
std::string as_inert_text(std::string_view text);

/// As as_inert_text, on one line, and cut to about `max_bytes`.
std::string as_inert_line(std::string_view text, std::size_t max_bytes);

}  // namespace automata
