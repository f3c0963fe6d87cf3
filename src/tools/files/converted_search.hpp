#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "os/clock.hpp"
#include "tools/files/ripgrep.hpp"

// ripgrep sees bytes. The files in which those are not the text are converted, and searched in memory.
namespace automata {

/// Where ripgrep found a match.
struct MatchPosition {
  std::int64_t line = 0;
  std::int64_t column = 0;
  std::int64_t offset = 0;  ///< Of the line.
  bool is_page = false;     ///< Whether `line` is a PDF's page.

  /// From "LINE:COLUMN:OFFSET:".
  static MatchPosition parse(std::string_view printed);
};

/// The line as we read it ourselves; of a long one, the part around the match.
std::string matching_line(const std::string& path, const MatchPosition& position,
                          const std::function<std::string(std::int64_t offset, std::size_t most)>& read);

class ConvertedSearch {
 public:
  /// Finds the files in `scope` that are not plain UTF-8. `filters` are ripgrep's options that choose files.
  ConvertedSearch(Workspace& workspace, ReadAccess& access, const Location& scope,
                  std::vector<std::string> filters, const ToolContext& context);

  const std::set<std::string>& paths() const { return paths_; }

  /// Adds the hits in those files.
  void search(const std::vector<std::string>& options, HitList& hits);

  /// Names the files that could not be searched. Empty if all were.
  std::string note() const;

 private:
  struct Member {
    std::string path;
    std::int64_t offset = 0;
    std::int64_t lines_before = 0;
    std::vector<std::int64_t> page_offsets;  ///< Of a PDF.
  };

  using Adder = void (ConvertedSearch::*)(const Location&);

  void search_each(const std::set<std::string>& paths, Adder add, Seconds timeout,
                   const std::vector<std::string>& options, HitList& hits);
  void add_file(const Location& place);
  void add_pdf(const Location& place);
  void append(std::string_view text);
  void search_batch(std::vector<std::string> options, HitList& hits);

  Workspace& workspace_;
  ReadAccess& access_;
  const ToolContext& context_;
  bool is_aimed_;  ///< At one file, or at a glob.
  std::set<std::string> paths_;
  std::set<std::string> pdfs_;
  std::string batch_;  ///< Many files, for one run of ripgrep.
  std::int64_t batch_lines_ = 0;
  std::vector<Member> members_;
  std::vector<std::string> binary_;
  std::vector<std::string> unread_;
};

}  // namespace automata
