#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "media/html_parser.hpp"
#include "media/page_lines.hpp"
#include "media/page_text.hpp"
#include "net/url.hpp"

namespace automata {
namespace {

// What an element means for the text.
enum class HtmlRole : char {
  plain,
  hidden,
  title,
  block,
  heading,
  list,
  item,
  row,
  cell,
  preformatted,
  link,
  image,
  formula,
  superscript,
  strikethrough,
};

// The commonest come first. `rt` and `rp` are furigana, which would otherwise run into their words.
constexpr auto kHtmlRoles = std::to_array<std::pair<std::string_view, HtmlRole>>({
    {"a", HtmlRole::link},
    {"span b i em strong code", HtmlRole::plain},
    {"li", HtmlRole::item},
    {"td th", HtmlRole::cell},
    {"div p br hr dl dt dd blockquote section article main nav aside header footer form fieldset figure "
     "figcaption caption details summary address center dialog",
     HtmlRole::block},
    {"tr table", HtmlRole::row},
    {"ul ol menu", HtmlRole::list},
    {"h1 h2 h3 h4 h5 h6", HtmlRole::heading},
    {"img", HtmlRole::image},
    {"script style template svg select datalist iframe audio video canvas rt rp", HtmlRole::hidden},
    {"pre", HtmlRole::preformatted},
    {"title", HtmlRole::title},
    {"math", HtmlRole::formula},
    {"sup", HtmlRole::superscript},
    {"del s strike", HtmlRole::strikethrough},
});

// Whole names only: "has-sidebar" is what wraps the content.
constexpr std::string_view kBoilerplateNames =
    "nav navi navbar navigation gnav gnavi globalnav global-nav menu sidebar side sidemenu breadcrumb "
    "breadcrumbs topicpath pankuzu site-header site-footer ad ads advertisement share social sns related "
    "cookie-banner cookie-notice cookie-consent";

bool is_hidden_element(const HtmlTag& tag) {
  // A script shows a hidden body. libxml2 takes the rest, which have no end tag, to hold what follows them.
  if (tag.attributes == nullptr || is_among(tag.name, "html body source track embed wbr")) return false;
  if (const auto hidden = tag.find("hidden"); hidden && *hidden != "until-found") return true;
  const std::string style = replace_all(ascii_lower(tag["style"]), " ", "");
  return contains(style, "display:none") || contains(style, "visibility:hidden");
}

bool is_named_among(const HtmlTag& tag, std::string_view list) {
  if (is_among(tag.name, list)) return true;
  if (tag.attributes == nullptr || !is_among(tag.name, "div ul ol section table td")) return false;
  const std::string names = ascii_lower(tag["id"]) + " " + ascii_lower(tag["class"]);
  return std::ranges::any_of(split(names, ' '),
                             [&](std::string_view name) { return !name.empty() && is_among(name, list); });
}

HtmlRole role_of(const HtmlTag& tag) {
  if (is_hidden_element(tag)) return HtmlRole::hidden;
  const auto known =
      std::ranges::find_if(kHtmlRoles, [&](const auto& row) { return is_among(tag.name, row.first); });
  return known == kHtmlRoles.end() ? HtmlRole::plain : known->second;
}

HtmlRegion region_of(const HtmlTag& tag, HtmlRegion around) {
  const std::string_view role = tag["role"];
  // This also ends a menu that was never closed.
  if (tag.name == "main" || role == "main") return {.is_main = true, .is_article = true};
  around.is_article = around.is_article || tag.name == "article";
  around.is_boilerplate =
      around.is_boilerplate || is_among(tag.name, "aside dialog") || is_named_among(tag, kBoilerplateNames) ||
      (!around.is_article && is_named_among(tag, "header footer")) ||
      (!role.empty() && is_among(role, "navigation banner contentinfo complementary search dialog"));
  return around;
}

// Turns the parser's events into lines of text.
class HtmlReader {
 public:
  explicit HtmlReader(std::string url) : url_(std::move(url)), base_(url_) {}

  void start(const HtmlTag& tag) {
    const Element around = open_.back();
    if (around.hides_text()) {
      open_.push_back({HtmlRole::hidden, around.region});
      return;
    }
    Element element = around;
    element.role = role_of(tag);
    if (element.role != HtmlRole::hidden) element.region = region_of(tag, around.region);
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
    constexpr std::size_t kMaxTitle = 1000;
    const Element& element = open_.back();
    if (element.role == HtmlRole::title && title_.size() < kMaxTitle) title_ += text;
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
      return role == HtmlRole::hidden || role == HtmlRole::title || role == HtmlRole::formula;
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
      case HtmlRole::superscript:
        show("^");
        break;
      case HtmlRole::strikethrough:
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
    if (role == HtmlRole::strikethrough) show("~~");
    if (role == HtmlRole::link) keep_link(std::exchange(link_, {}));
  }

  std::string item_mark() {
    constexpr std::size_t kMaxIndent = 6;
    if (numbers_.empty()) return "- ";
    const std::string indent(2 * std::min(numbers_.size() - 1, kMaxIndent), ' ');
    return numbers_.back() == 0 ? indent + "- " : fmt::format("{}{}. ", indent, numbers_.back()++);
  }

  // Empty unless it leads to another page on the web.
  std::string absolute(std::string_view link) const {
    constexpr std::size_t kMaxUrl = 2000;
    link = link.substr(0, link.find('#'));
    if (link.empty() || link.size() + base_.size() > 2 * kMaxUrl) return "";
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
