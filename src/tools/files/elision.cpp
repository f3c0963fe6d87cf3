#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <set>
#include <span>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "tools/files/diff.hpp"

namespace automata {
namespace {

constexpr std::array<std::string_view, 3> kEllipses = {"...", "…", "・・・"};

bool opens_with_ellipsis(std::string_view text) {
  text = text.substr(std::min(text.find_first_not_of(" \t(["), text.size()));
  return std::ranges::any_of(kEllipses, [&](std::string_view dots) { return text.starts_with(dots); });
}

bool holds_ellipsis(std::string_view text) {
  return std::ranges::any_of(kEllipses, [&](std::string_view dots) { return contains(text, dots); });
}

// What a comment says, or an aside in prose; empty for any other line.
std::optional<std::string_view> remark_in(std::string_view line, bool is_prose) {
  line = trim(line);
  for (const auto& [opening, closing] : {std::pair("(", ")"), {"[", "]"}, {"（", "）"}}) {
    if (!line.starts_with(opening) || !line.ends_with(closing)) continue;
    const bool is_dotted = opens_with_ellipsis(line) && !contains(line, ",");
    if (is_prose || is_dotted) return line;
  }
  if (std::ranges::count(kEllipses, line) > 0) return "";  // In Python it is also a body.
  if (line.starts_with("... ") || line.starts_with("…") || (line.starts_with("...") && line.ends_with("...")))
    return line;
  for (const std::string_view opening : {"<!--", "{/*", "/*", "//", "#", "-- ", "; ", ";; ", "% "}) {
    // After code, as in "function f() { /* ... */ }", only dots make it a stand-in.
    const std::size_t at = line.find(opening);
    if (at == std::string_view::npos) continue;
    const std::string_view text = line.substr(at + opening.size());
    if (opens_with_ellipsis(text) && (at == 0 || opening.back() != ' ')) return text;
    // Not a heading, "#include", "#!" or a selector.
    const bool is_other_hash =
        opening == "#" && (is_prose || (!text.empty() && text.front() > ' ' &&
                                        static_cast<unsigned char>(text.front()) < 0x80));
    if (!is_other_hash && (at == 0 || trim(line.substr(0, at)) == "pass")) return trim(text);
  }
  return std::nullopt;
}

// Blank lines and lone brackets match anywhere, and would mislead the alignment.
std::vector<std::string_view> significant_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const std::string_view line : split_lines(text)) {
    const auto tells = [](unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) != 0; };
    if (std::ranges::any_of(line, tells) || holds_ellipsis(line)) lines.push_back(trim_end(line));
  }
  return lines;
}

class ElisionFinder {
 public:
  ElisionFinder(bool is_prose, std::string_view before, std::string_view after) : is_prose_(is_prose) {
    const std::vector<std::string_view> old_lines = significant_lines(before);
    const std::vector<std::string_view> new_lines = significant_lines(after);
    script_ = edit_script(old_lines, new_lines);
    for (const std::string_view line : old_lines) old_.insert(trim(line));
    // Lines that were moved or commented out are not lost.
    for (const std::string_view line : new_lines)
      kept_.insert(remark_in(line, is_prose).value_or(trim(line)));
    old_size_ = static_cast<int>(old_lines.size());
  }

  std::optional<Elision> find() const {
    const auto is_common = [](const DiffLine& line) { return line.mark == ' '; };
    const bool keeps_some = std::ranges::any_of(script_, is_common);
    for (auto at = script_.begin(); at != script_.end();) {
      const auto end = std::find_if(at, script_.end(), is_common);
      if (auto elision = find_in({at, end}, keeps_some)) return elision;
      at = std::find_if_not(end, script_.end(), is_common);
    }
    return std::nullopt;
  }

 private:
  // `change` is a run of removed and added lines.
  std::optional<Elision> find_in(std::span<const DiffLine> change, bool keeps_some) const {
    int removed = 0;
    int added = 0;
    int lost = 0;
    std::string_view last_added;
    for (const DiffLine& line : change) {
      if (line.mark == '+') last_added = line.text;
      if (remark_in(line.text, is_prose_)) continue;
      ++(line.mark == '+' ? added : removed);
      lost += line.mark == '-' && !kept_.contains(trim(line.text)) ? 1 : 0;
    }
    const int dropped = std::min(removed - added, lost);
    for (const DiffLine& line : change) {
      const auto remark = line.mark == '+' ? remark_in(line.text, is_prose_) : std::nullopt;
      if (!remark || old_.contains(trim(line.text)) || old_.contains(*remark)) continue;
      const bool is_certain = opens_with_ellipsis(*remark);
      // A comment that heads new code most likely describes it, unless little is left of a copied file.
      const bool stands_alone = line.text.data() == last_added.data();
      const bool replaces_much = keeps_some && dropped >= std::max(old_size_ / 2, 10) && removed >= 4 * added;
      if (is_certain ? lost >= 2 || dropped >= 1
                     : dropped >= 3 && (stands_alone || holds_ellipsis(*remark) || replaces_much))
        return Elision{std::string(utf8_head(trim(line.text), 120)), lost, is_certain};
    }
    return std::nullopt;
  }

  bool is_prose_;
  std::vector<DiffLine> script_;
  std::set<std::string_view> old_;
  std::set<std::string_view> kept_;
  int old_size_ = 0;
};

}  // namespace

std::optional<Elision> find_elision(std::string_view path, std::string_view before, std::string_view after) {
  const std::string extension = ascii_lower(std::filesystem::path(path).extension().string());
  const bool is_prose = !extension.empty() && is_among(extension, ".md .markdown .mdx .txt .rst .adoc .org");
  return ElisionFinder(is_prose, before, after).find();
}

}  // namespace automata
