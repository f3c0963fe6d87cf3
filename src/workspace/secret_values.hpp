#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Reads files of keys and values: dotenv and shell assignments, INI, TOML, YAML, JSON with a key a line, PEM.
namespace automata {

/// Where a value stands in its file, without its quotes.
struct ValueSpan {
  std::string key;  ///< Empty for text that belongs to no key.
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// In order. A line that is not understood counts as a value, as does a commented-out assignment.
std::vector<ValueSpan> find_values(std::string_view file);

/// False for what is no secret wherever it is printed, such as `true`, `3000` or `http://localhost:8080`.
bool can_be_secret(std::string_view key, std::string_view value);

/// The forms in which a program may print the value, where they can be secrets: whole, unescaped, a line of
/// it, or the password or token inside it.
std::vector<std::string> secret_forms(std::string_view key, std::string_view value);

}  // namespace automata
