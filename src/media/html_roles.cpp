#include "media/html_roles.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace automata {
namespace {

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
    {"script style template svg select datalist iframe audio video canvas rt rp", HtmlRole::unseen},
    {"pre", HtmlRole::preformatted},
    {"title", HtmlRole::title},
    {"math", HtmlRole::formula},
    {"sup", HtmlRole::raised},
    {"del s strike", HtmlRole::struck},
});

// Whole names only: "has-sidebar" is what wraps the content.
constexpr std::string_view kFurnitureNames =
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

}  // namespace

HtmlRole role_of(const HtmlTag& tag) {
  if (is_hidden_element(tag)) return HtmlRole::unseen;
  const auto known =
      std::ranges::find_if(kHtmlRoles, [&](const auto& row) { return is_among(tag.name, row.first); });
  return known == kHtmlRoles.end() ? HtmlRole::plain : known->second;
}

HtmlRegion region_of(const HtmlTag& tag, HtmlRegion around) {
  const std::string_view role = tag["role"];
  // This also ends a menu that was never closed.
  if (tag.name == "main" || role == "main") return {.is_main = true, .is_article = true};
  around.is_article = around.is_article || tag.name == "article";
  around.is_furniture =
      around.is_furniture || is_among(tag.name, "aside dialog") || is_named_among(tag, kFurnitureNames) ||
      (!around.is_article && is_named_among(tag, "header footer")) ||
      (!role.empty() && is_among(role, "navigation banner contentinfo complementary search dialog"));
  return around;
}

}  // namespace automata
