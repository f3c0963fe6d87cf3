#pragma once

#include "media/html_parser.hpp"

// What an element means to someone who wants only the text.
namespace automata {

enum class HtmlRole : char {
  plain,
  unseen,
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
  raised,
  struck,
};

HtmlRole role_of(const HtmlTag& tag);

/// Where on the page an element stands.
struct HtmlRegion {
  bool is_main = false;       ///< What the page itself marks as its main content.
  bool is_article = false;    ///< There, a header or footer belongs to the content.
  bool is_furniture = false;  ///< Menus, side bars, banners and the like.
  bool operator==(const HtmlRegion&) const = default;
};

HtmlRegion region_of(const HtmlTag& tag, HtmlRegion around);

}  // namespace automata
