#include "media/page_lines.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace automata {

void PageLines::write(std::string_view text, bool is_link) {
  for (const char byte : replace_all(text, "\u00A0", " ")) {
    if (byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r' || byte == '\f') {
      pending_space_ = true;
      continue;
    }
    if (pending_break_) end_line();
    if (pending_space_ && !line_.empty()) line_ += ' ';
    if (!mark_.empty()) line_ += std::exchange(mark_, "");
    pending_space_ = cell_is_blank_ = false;
    line_ += byte;
    prose_ += is_link ? 0 : 1;
  }
}

void PageLines::write_verbatim(std::string_view text) {
  if (pending_break_) end_line();
  if (line_.empty()) consume(text, "\n");
  line_ += text;
  prose_ += text.size();
}

void PageLines::break_line() { pending_break_ = !cell_is_blank_; }

void PageLines::start_cell() {
  if (std::exchange(row_has_cell_, true)) line_ += line_.empty() ? "|" : " |";
  pending_break_ = false;
  pending_space_ = cell_is_blank_ = true;
}

void PageLines::end_row() {
  end_line();
  row_has_cell_ = cell_is_blank_ = false;
}

void PageLines::add_link(const PageLink& link) {
  constexpr std::size_t kMaxLinks = 200;
  for (int scope = whole_page; is_in(scope); ++scope) {
    std::vector<PageLink>& links = selections_.at(scope).page.links;
    if (links.size() < kMaxLinks && std::ranges::count(links, link.url, &PageLink::url) == 0)
      links.push_back(link);
  }
}

void PageLines::end_line() {
  const bool says_something = line_.find_first_not_of("| \t\n") != std::string::npos;
  for (int scope = whole_page; says_something && is_in(scope); ++scope) {
    selections_.at(scope).page.text.append(trim_end(line_)).push_back('\n');
    selections_.at(scope).prose += prose_;
  }
  line_.clear();
  prose_ = 0;
  pending_break_ = false;
}

void PageLines::enter(HtmlRegion region) {
  if (region == region_) return;
  end_line();
  region_ = region;
}

bool PageLines::is_in(int scope) const {
  if (scope == whole_page) return true;
  return !region_.is_boilerplate && (scope == without_boilerplate || (scope == main_only && region_.is_main));
}

// A page's markup is trusted unless they would leave little of it, as a menu that is never closed does.
PageText PageLines::main_text() && {
  end_line();
  Scope scope = whole_page;
  if (selections_[without_boilerplate].prose * 3 > selections_[whole_page].prose) scope = without_boilerplate;
  if (selections_[main_only].prose * 4 > selections_[without_boilerplate].prose) scope = main_only;
  return std::move(selections_.at(scope).page);
}

}  // namespace automata
