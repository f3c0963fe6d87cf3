#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "aids/planner/planner.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

struct Idiom {
  Wish::Kind kind;
  std::string_view words;
  std::string_view opening;
  bool takes_source = false;
};

// The first that fits is taken.
constexpr auto kIdioms = std::to_array<Idiom>({
    {Wish::Kind::handle_files, "extension extensions 拡張子", "for f in "},
    {Wish::Kind::handle_files, "move moved rename renamed called named 名前 移動", "mv ", true},
    {Wish::Kind::handle_files, "backup copies copy duplicate コピー", "cp ", true},
    {Wish::Kind::handle_files, "sort sorted ソート", "sort "},
    {Wish::Kind::handle_files, "combine concatenate join merge 結合", "cat "},
    {Wish::Kind::count, "biggest largest", "ls -S "},
    {Wish::Kind::count, "line", "grep -n "},
    {Wish::Kind::count, "words", "wc -w "},
    {Wish::Kind::count, "files", "find "},
    {Wish::Kind::count, "many count", "grep -c "},
});

std::string as_shell_word(const std::string& path) {
  const bool is_plain = std::ranges::all_of(path, [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '.' || byte == '/' || byte == '-' ||
           byte >= 0x80;
  });
  if (is_plain && !path.starts_with('-')) return path;
  return "'./" + replace_all(path, "'", R"('\'')") + "'";
}

}  // namespace

std::vector<std::string> command_openings(const Wish& wish) {
  const std::vector<std::string> words = words_of(wish.clause);
  const auto has = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
  };
  if (wish.kind == Wish::Kind::handle_files && has("create make") && !has("backup copies copy")) return {};
  const auto* idiom = std::ranges::find_if(
      kIdioms, [&](const Idiom& known) { return known.kind == wish.kind && has(known.words); });
  if (idiom == kIdioms.end()) return {};
  const bool is_of_directory = idiom->takes_source && wish.files.present.empty() &&
                               !wish.files.directories.empty() && has("directory folder フォルダ") &&
                               !has("all every everything files into ファイル");
  if (is_of_directory)
    return {idiom->opening == "cp " ? "cp -r " : "mv " + as_shell_word(wish.files.directories.front()) + " "};
  std::vector<std::string> openings = {std::string(idiom->opening)};
  if (idiom->takes_source && !wish.files.present.empty())
    openings[0] += as_shell_word(wish.files.present.front()) + " ";
  if (idiom->takes_source && (has("directory folder into フォルダ") || contains(wish.clause, "/")))
    openings.emplace_back("mkdir -p ");
  if (idiom->opening == "grep -c " && has("lines")) openings.emplace_back("wc -l ");
  return openings;
}

// perl, since sed differs between Linux and macOS in both -i and \b.
std::string renaming_command(const Renaming& renaming, const std::vector<SmallFile>& files) {
  std::string command = fmt::format(R"(perl -pi -e 's/\b{}\b/{}/g')", renaming.from, renaming.to);
  for (const SmallFile& file : files) {
    if (holds_name(file, renaming.from)) command += " " + as_shell_word(file.path);
  }
  return command;
}

}  // namespace automata
