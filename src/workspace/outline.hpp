#pragma once

#include <string>
#include <string_view>
#include <vector>

// Reads source code by the look of its lines, which is near enough in any language to rank and to list by.
namespace automata {

/// Counts as a definition, which every importer uses.
inline constexpr std::string_view kExports = "module.exports";

struct Definition {
  std::string name;
  std::size_t line = 0;  ///< From 0.
  bool is_nested = false;
};

/// The functions, types and constants at the top of a file, and the members of its types.
std::vector<Definition> definitions_in(std::string_view text);

/// The words of the lines that import other files, among which are the names of those without their ending.
std::vector<std::string> imported_names(std::string_view text);

/// As a name of its own, and not as part of a longer one.
bool mentions(std::string_view text, std::string_view name);

bool is_source_file(std::string_view path);

/// By the conventions of the common test runners.
bool is_test_file(std::string_view path);

}  // namespace automata
