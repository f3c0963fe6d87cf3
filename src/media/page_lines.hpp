#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "media/page_text.hpp"

namespace automata {

/// The part of the page that an element is in.
struct HtmlRegion {
  bool is_main = false;         ///< What the page itself marks as its main content.
  bool is_article = false;      ///< There, a header or footer belongs to the content.
  bool is_boilerplate = false;  ///< Menus, side bars, banners and the like.
  bool operator==(const HtmlRegion&) const = default;
};

/// Lays a page's words out in lines, and in the end picks those that are its main text.
class PageLines {
 public:
  /// White space counts as one space, and as none at the ends of a line.
  void write(std::string_view text, bool is_link);
  void write_verbatim(std::string_view text);
  /// Stands before the next text, if there is any before it is replaced.
  void mark_next(std::string mark) { mark_ = std::move(mark); }
  void add_link(const PageLink& link);
  /// Waits for more text, so that a paragraph which fills a cell does not break its row.
  void break_line();
  void start_cell();
  void end_row();
  /// Holds for the lines that follow.
  void enter(HtmlRegion region);

  PageText main_text() &&;

 private:
  struct Selection {
    PageText page;
    std::size_t prose = 0;  ///< Bytes outside links, of which a menu has few.
  };
  enum Scope { whole_page, without_boilerplate, main_only };

  void end_line();
  bool is_in(int scope) const;

  std::array<Selection, 3> selections_;
  HtmlRegion region_;
  std::string line_;
  std::string mark_;
  std::size_t prose_ = 0;
  bool pending_space_ = false;
  bool pending_break_ = false;
  bool row_has_cell_ = false;
  bool cell_is_blank_ = false;
};

}  // namespace automata
