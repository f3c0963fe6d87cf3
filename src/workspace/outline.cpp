#include "workspace/outline.hpp"

#include <algorithm>
#include <cctype>

#include "base/key_words.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

constexpr std::string_view kModifiers =
    "abstract async data default export final inline internal open override private protected pub pub(crate) "
    "public sealed static suspend unsafe";
constexpr std::string_view kDefiningWords =
    "class def defmodule defp enum fn fun func function function* interface module object protocol record "
    "struct sub trait type";
constexpr std::string_view kStatementWords = "catch else for foreach if return switch while with";

bool is_name_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_name_byte)};
}

bool take_one_of(std::string_view& line, std::string_view words) {
  const std::size_t gap = line.find(' ');
  if (gap == std::string_view::npos || !is_among(line.substr(0, gap), words)) return false;
  line = trim(line.substr(gap));
  return true;
}

// As C and its kin write it: `TYPE name(...) {`, or a method without the type.
std::string_view name_before_parameters(std::string_view line) {
  const std::size_t opening = line.find('(');
  if (opening == std::string_view::npos || !line.ends_with('{') || contains(line, "=>")) return "";
  const std::string_view head = trim_end(line.substr(0, opening));
  if (head.find_first_of("=.}") != std::string_view::npos || is_among(leading_name(head), kStatementWords))
    return "";
  return {std::find_if_not(head.rbegin(), head.rend(), is_name_byte).base(), head.end()};
}

std::string_view name_defined_by(std::string_view line, bool is_nested) {
  if (line.starts_with(kExports)) return kExports;
  while (take_one_of(line, kModifiers)) {
  }
  if (take_one_of(line, kDefiningWords)) {
    if (line.starts_with('(')) line = trim(line.substr(line.find(')') + 1));  // Go's receiver.
    return leading_name(line);
  }
  if (const std::string_view name = name_before_parameters(line); !name.empty() || is_nested) return name;
  const bool is_declared = take_one_of(line, "const let val var");
  const std::string_view name = leading_name(line);
  const bool is_constant =
      std::ranges::none_of(name, [](unsigned char byte) { return std::islower(byte) != 0; });
  const bool is_assigned = trim(line.substr(name.size())).starts_with('=') && !contains(line, "require(");
  return is_assigned && (is_declared || is_constant) ? name : "";
}

}  // namespace

std::vector<Definition> definitions_in(std::string_view text) {
  constexpr std::size_t kDeepestIndent = 4;
  constexpr std::size_t kLongestLine = 300;
  std::vector<Definition> definitions;
  consume(text, kByteOrderMark);
  const std::vector<std::string_view> lines = split(text, '\n');
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::size_t indent = lines[at].find_first_not_of(" \t");
    if (indent > kDeepestIndent || lines[at].size() > kLongestLine) continue;
    const std::string_view name = name_defined_by(trim(lines[at]), indent > 0);
    if (!name.empty()) definitions.push_back({std::string(name), at, indent > 0});
  }
  return definitions;
}

std::vector<std::string> imported_names(std::string_view text) {
  std::vector<std::string> names;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> words = runs_of(line, "_-");
    const auto imports = [](std::string_view word) {
      return is_among(word, "import include require require_relative use mod");
    };
    if (std::ranges::any_of(words, imports)) names.insert(names.end(), words.begin(), words.end());
  }
  return names;
}

bool mentions(std::string_view text, std::string_view name) {
  const auto continues = [&](std::size_t at) { return at < text.size() && is_name_byte(text[at]); };
  for (std::size_t at = 0; !name.empty() && (at = text.find(name, at)) != std::string_view::npos; ++at) {
    if (!continues(at - 1) && !continues(at + name.size())) return true;
  }
  return false;
}

bool is_source_file(std::string_view path) {
  return is_among(
      path.substr(path.rfind('.') + 1),
      "c cc cjs cpp cs cxx dart ex exs go h hpp java js jsx kt lua m mjs php pl py rb rs scala sh swift ts "
      "tsx vue zig");
}

bool is_test_file(std::string_view path) {
  std::vector<std::string_view> parts = split(path, '/');
  const std::string_view name = parts.back();
  const std::string_view stem = name.substr(0, name.rfind('.'));
  parts.pop_back();
  const auto holds_tests = [](std::string_view part) {
    return is_among(part, "test tests spec __tests__ Tests testdata");
  };
  const auto ends_stem = [&](std::string_view ending) { return stem.ends_with(ending); };
  return std::ranges::any_of(parts, holds_tests) ||
         (is_source_file(name) &&
          (is_among(stem, "test tests conftest") || stem.starts_with("test_") ||
           std::ranges::any_of(split("_test .test -test .spec _spec Test Tests", ' '), ends_stem)));
}

}  // namespace automata
