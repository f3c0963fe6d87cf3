#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "media/html_roles.hpp"
#include "media/page_lines.hpp"
#include "media/page_text.hpp"
#include "net/url.hpp"

namespace automata {
namespace {

// Turns the parser's events into lines of text.
class HtmlReader {
 public:
  explicit HtmlReader(std::string url) : url_(std::move(url)), base_(url_) {}

  void start(const HtmlTag& tag) {
    const Element around = open_.back();
    if (around.hides_text()) {
      open_.push_back({HtmlRole::unseen, around.region});
      return;
    }
    Element element = around;
    element.role = role_of(tag);
    if (element.role != HtmlRole::unseen) element.region = region_of(tag, around.region);
    element.in_pre = around.in_pre || element.role == HtmlRole::preformatted;
    element.in_link = around.in_link || (element.role == HtmlRole::link && tag.find("href"));
    open_.push_back(element);
    lines_.enter(element.region);
    note_addresses(tag);
    begin(tag);
  }

  void end() {
    if (open_.size() == 1) return;
    finish(open_.back().role);
    open_.pop_back();
    lines_.enter(open_.back().region);
  }

  void text(std::string_view text) {
    constexpr std::size_t kLongestTitle = 1000;
    const Element& element = open_.back();
    if (element.role == HtmlRole::title && title_.size() < kLongestTitle) title_ += text;
    if (!element.hides_text()) show(text);
  }

  PageText result() && {
    PageText page = std::move(lines_).main_text();
    page.title = std::move(title_);
    constexpr std::size_t kNoticeBytes = 400;
    if (!moved_to_.empty() && page.text.size() < kNoticeBytes) page.text += moved_to_ + "\n";
    return page;
  }

 private:
  struct Element {
    HtmlRole role = HtmlRole::plain;
    HtmlRegion region;
    bool in_pre = false;
    bool in_link = false;
    bool hides_text() const {
      return role == HtmlRole::unseen || role == HtmlRole::title || role == HtmlRole::formula;
    }
  };

  void show(std::string_view text) {
    if (open_.back().in_link) link_.text += text;
    if (open_.back().in_pre) {
      lines_.write_verbatim(text);
    } else {
      lines_.write(text, open_.back().in_link);
    }
  }

  void begin(const HtmlTag& tag) {
    switch (open_.back().role) {
      case HtmlRole::block:
        lines_.break_line();
        break;
      case HtmlRole::heading:
        lines_.break_line();
        lines_.mark_next(std::string(tag.name[1] - '0', '#') + " ");
        break;
      case HtmlRole::list:
        lines_.break_line();
        numbers_.push_back(tag.name == "ol" ? leading_number(tag["start"].substr(0, 9), 1) : 0);
        break;
      case HtmlRole::item:
        lines_.break_line();
        lines_.mark_next(item_mark());
        break;
      case HtmlRole::row:
      case HtmlRole::preformatted:
        lines_.end_row();
        break;
      case HtmlRole::cell:
        lines_.start_cell();
        break;
      case HtmlRole::link:
        link_ = {.url = std::string(trim(tag["href"]))};
        break;
      case HtmlRole::image:
        if (!trim(tag["alt"]).empty()) show(fmt::format("[{}]", trim(tag["alt"])));
        break;
      case HtmlRole::formula:  // With no TeX to stand for it, its letters and signs will have to do.
        if (tag["alttext"].empty()) open_.back().role = HtmlRole::plain;
        show(tag["alttext"]);
        break;
      case HtmlRole::raised:
        show("^");
        break;
      case HtmlRole::struck:
        show("~~");
        break;
      default:
        break;
    }
  }

  void finish(HtmlRole role) {
    if (role == HtmlRole::list) numbers_.pop_back();
    if (role == HtmlRole::heading || role == HtmlRole::item) lines_.mark_next("");
    if (role == HtmlRole::block || role == HtmlRole::list || role == HtmlRole::heading ||
        role == HtmlRole::item)
      lines_.break_line();
    if (role == HtmlRole::row || role == HtmlRole::preformatted) lines_.end_row();
    if (role == HtmlRole::struck) show("~~");
    if (role == HtmlRole::link) keep_link(std::exchange(link_, {}));
  }

  std::string item_mark() {
    constexpr std::size_t kDeepestIndent = 6;
    if (numbers_.empty()) return "- ";
    const std::string indent(2 * std::min(numbers_.size() - 1, kDeepestIndent), ' ');
    return numbers_.back() == 0 ? indent + "- " : fmt::format("{}{}. ", indent, numbers_.back()++);
  }

  // Empty unless it leads to another page on the web.
  std::string absolute(std::string_view link) const {
    constexpr std::size_t kLongestUrl = 2000;
    link = link.substr(0, link.find('#'));
    if (link.empty() || link.size() + base_.size() > 2 * kLongestUrl) return "";
    const std::string url = resolve_url(base_, replace_all(link, " ", "%20"));
    return url != url_ && parse_url(url) ? url : "";
  }

  void keep_link(PageLink link) {
    if (trim(link.text).empty()) return;
    link.url = absolute(link.url);
    if (!link.url.empty()) lines_.add_link(link);
  }

  void note_addresses(const HtmlTag& tag) {
    if (tag.name == "base") {
      if (std::string url = absolute(trim(tag["href"])); !url.empty()) base_ = std::move(url);
    } else if (tag.name == "meta" && ascii_lower(tag["http-equiv"]) == "refresh") {
      const std::string_view content = tag["content"];
      const std::size_t sign = content.find('=');
      if (sign == std::string_view::npos) return;
      const std::string url = absolute(replace_all(trim(content.substr(sign + 1)), "'", ""));
      if (!url.empty()) moved_to_ = prompt("page.moved", fmt::arg("url", url));
    }
  }

  const std::string url_;
  std::string base_;
  std::string title_;
  std::string moved_to_;
  PageLines lines_;
  PageLink link_;
  std::vector<Element> open_ = {Element()};
  std::vector<std::int64_t> numbers_;  ///< The next in each open list; 0 in one with bullets.
};

}  // namespace

PageText read_html(std::string_view html, const std::string& url, const std::stop_token& stop) {
  HtmlReader reader(url);
  parse_html(html,
             {.on_start = [&](const HtmlTag& tag) { reader.start(tag); },
              .on_end = [&] { reader.end(); },
              .on_text = [&](std::string_view text) { reader.text(text); }},
             stop);
  return std::move(reader).result();
}

}  // namespace automata
