#include "tools/files/converted_search.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "automata/error.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "media/document.hpp"
#include "media/file_kind.hpp"
#include "tools/files/read_media.hpp"
#include "tools/files/shown_file.hpp"
#include "tools/files/text_files.hpp"

namespace automata {
namespace {

// A file that matches one of these is looked at. To match needlessly costs only time.
constexpr std::array kSignsOfOtherText = {
    // Bytes that are not UTF-8
    R"((?-u)(^|[\x01-\x09\x0B-\x7F])[\x80-\xBF]|[\xC0\xC1\xF5-\xFF])",
    R"((?-u)([\xC2-\xF4]|[\xE0-\xF4][\x80-\xBF])([\x01-\x09\x0B-\x7F\xC0-\xFF]|$))",
    R"((?-u)[\xC2-\xDF][\x80-\xBF]{2})",
    R"(^[a-z]$)",  // UTF-16 without a mark: ripgrep ends a line at each NUL
    R"((?-u)\r.)",
    R"(^%PDF-)",
    R"("nbformat"\s*:)"};

std::string some_names(const std::vector<std::string>& paths) {
  constexpr std::size_t kMaxNamed = 4;
  const std::size_t named = std::min(paths.size(), kMaxNamed);
  return escape_invalid_utf8(join(std::span(paths).first(named), ", ")) +
         (named < paths.size() ? fmt::format(" and {} more", paths.size() - named) : "");
}

}  // namespace

MatchPosition MatchPosition::parse(std::string_view printed) {
  std::vector<std::string_view> fields = split(printed, ':');
  fields.resize(3);
  return {leading_number(fields[0]), leading_number(fields[1]), leading_number(fields[2])};
}

std::string matching_line(const std::string& path, const MatchPosition& position,
                          const std::function<std::string(std::int64_t, std::size_t)>& read) {
  constexpr std::int64_t kShown = 240;
  const std::int64_t skipped = position.column < kShown * 3 / 4 ? 0 : position.column - (kShown / 4);
  const std::string bytes = read(position.offset + skipped, kShown + 1);
  std::string_view text = first_line(bytes);
  const bool goes_on = std::ssize(text) > kShown;
  if (skipped > 0 && !text.empty()) text = utf8_tail(text, text.size() - 1);
  if (goes_on) text = text.substr(0, whole_characters(text));
  return fmt::format("{}:{}{}:{}{}{}", path, position.is_page ? "page " : "", position.line,
                     skipped > 0 ? "..." : "", escape_strays(as_plain_lines(text)), goes_on ? "..." : "");
}

ConvertedSearch::ConvertedSearch(Workspace& workspace, ReadAccess& access, const Location& scope,
                                 std::vector<std::string> filters, const ToolContext& context)
    : workspace_(workspace),
      access_(access),
      context_(context),
      is_aimed_(!filters.empty() || !scope.is(FileStatus::Kind::directory)) {
  filters.insert(filters.end(),
                 {"--files-with-matches", "--sort=none", "--encoding=none", "--binary", "--no-mmap"});
  for (const char* sign : kSignsOfOtherText) filters.push_back(fmt::format("--regexp={}", sign));
  const auto note_file = [&](const SearchHit& hit) {
    if (!hit.place.status) return std::string();
    // The bytes of a larger one are searched, which is enough if they are mostly UTF-8.
    if (std::cmp_greater(hit.place.status->size, kMaxMediaBytes)) {
      try {
        const ShownFile readable(workspace, hit.place, context.stop);
        return std::string();
      } catch (const Error&) {
        if (context.stop.stop_requested()) throw;
      }
    }
    paths_.insert(hit.place.path);
    return std::string();
  };
  search_with_ripgrep(workspace, access, scope, {std::move(filters), note_file}, context);
}

void ConvertedSearch::search(const std::vector<std::string>& options, HitList& hits) {
  constexpr Seconds kTimeout{60};
  search_each(paths_, &ConvertedSearch::add_file, kTimeout, options, hits);
  // Each takes a process, and a shelf of papers must not slow every search of the code beside it.
  search_each(pdfs_, &ConvertedSearch::add_pdf, is_aimed_ ? kTimeout : Seconds(2), options, hits);
}

void ConvertedSearch::search_each(const std::set<std::string>& paths, Adder add, Seconds timeout,
                                  const std::vector<std::string>& options, HitList& hits) {
  constexpr std::size_t kBatchBytes = std::size_t{8} << 20;
  const Stopwatch running;
  for (const std::string& path : paths) {
    if (context_.stop.stop_requested()) throw Cancelled();
    if (hits.is_full) return;
    try {
      if (running.elapsed() > timeout) {
        unread_.push_back(path);
      } else {
        std::invoke(add, this, access_.locate(path));
      }
    } catch (const Error&) {
      if (context_.stop.stop_requested()) throw;
      unread_.push_back(path);
    }
    if (batch_.size() > kBatchBytes) search_batch(options, hits);
  }
  search_batch(options, hits);
}

void ConvertedSearch::add_file(const Location& place) {
  const Fd file = open_regular(place);
  if (is_binary_file(file, place.path)) return binary_.push_back(place.path);
  if (kind_of(read_at(file, 0, kSignatureBytes)).family == FileKind::Family::pdf) {
    pdfs_.insert(place.path);
    return;
  }
  const ShownFile shown(workspace_, place, context_.stop);
  const std::string text = shown.read(0, shown.converted() ? std::string::npos : place.status->size);
  members_.push_back({place.path, std::ssize(batch_), batch_lines_});
  append(text);
}

void ConvertedSearch::add_pdf(const Location& place) {
  const PdfText pdf = read_pdf(read_media_file(place, open_regular(place)), place.path,
                               workspace_.writable_directories(), context_.stop);
  members_.push_back({place.path, std::ssize(batch_), batch_lines_});
  for (const std::string& page : pdf.pages) {
    members_.back().page_offsets.push_back(std::ssize(batch_));
    append(workspace_.secrets().mask_output(page, place.path));  // So that a hit confirms no guess.
  }
}

void ConvertedSearch::append(std::string_view text) {
  const std::ptrdiff_t begin = std::ssize(batch_);
  batch_ += text;
  if (!text.empty() && !text.ends_with('\n')) batch_ += '\n';
  batch_lines_ += std::count(batch_.begin() + begin, batch_.end(), '\n');
}

void ConvertedSearch::search_batch(std::vector<std::string> options, HitList& hits) {
  if (batch_.empty()) return;
  options.push_back(fmt::format("--max-count={}", hits.room));
  for (const std::string& printed : search_text_with_ripgrep(workspace_, batch_, options, context_)) {
    MatchPosition position = MatchPosition::parse(printed);
    const Member& file = *std::prev(std::ranges::upper_bound(members_, position.offset, {}, &Member::offset));
    position.line -= file.lines_before;
    position.is_page = !file.page_offsets.empty();
    if (position.is_page)
      position.line =
          std::ranges::upper_bound(file.page_offsets, position.offset) - file.page_offsets.begin();
    hits.add(matching_line(file.path, position, [&](std::int64_t offset, std::size_t most) {
      return batch_.substr(offset, most);
    }));
  }
  batch_.clear();
  batch_lines_ = 0;
  members_.clear();
}

std::string ConvertedSearch::note() const {
  std::vector<std::string> lines;
  if (!unread_.empty()) lines.push_back(prompt("search.unread", fmt::arg("names", some_names(unread_))));
  if (!binary_.empty()) lines.push_back(prompt("search.binary", fmt::arg("names", some_names(binary_))));
  return join(lines, "\n");
}

}  // namespace automata
