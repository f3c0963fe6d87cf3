#include "tools/files/read_media.hpp"

#include <utility>

#include "automata/error.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "media/file_kind.hpp"
#include "media/images.hpp"

namespace automata {

std::string read_media_file(const Location& place, const Fd& file) {
  if (std::cmp_greater(place.status->size, kMaxMediaBytes))
    throw Error(prompt("media.too_large", fmt::arg("name", place.path)));
  return read_up_to(file.get(), kMaxMediaBytes);
}

std::string stamp_of(const Location& place) {
  const FileStatus& status = *place.status;
  return fmt::format("{} {} {} {}", status.inode, status.size, status.changed_ns, place.path);
}

ToolResult read_image(const Location& place, const Fd& file, const ToolContext& context) {
  if (!context.sees_images) throw Error(prompt("read.picture_unseen", fmt::arg("path", place.path)));
  // Here and not only in the gate, so that an image which cannot be read fails the call.
  const ModelImage image = prepare_image(read_media_file(place, file), place.path);
  return {.text = prompt("read.picture", fmt::arg("path", place.path)),
          .summary = fmt::format("{} x {}", image.width, image.height),
          .images = {{*image.bytes}}};
}

ReadPart PdfReader::read(const Location& place, const Fd& file, const ReadRange& range,
                         const ToolContext& context) {
  load(place, file, context.stop);
  const std::size_t first = range.first;
  const std::size_t count = pdf_.pages.size();
  if (first > count) {
    throw Error(prompt("read.past_last_page", fmt::arg("path", place.path),
                       fmt::arg("pages", counted(count, "page"))));
  }
  std::string text = pdf_.page_with_heading(first);
  if (text.size() > context.max_bytes) return read_part(first, range.bytes_shown, context.max_bytes);
  std::size_t last = first;
  for (; last < count && std::cmp_less(last - first + 1, range.limit); ++last) {
    const std::string next = pdf_.page_with_heading(last + 1);
    if (text.size() + next.size() > context.max_bytes) break;
    text += next;
  }
  return {{.text = text + note_after(last),
           .summary = first == last ? fmt::format("page {} of {}", first, count)
                                    : fmt::format("pages {}-{} of {}", first, last, count)}};
}

void PdfReader::load(const Location& place, const Fd& file, const std::stop_token& stop) {
  std::string stamp = stamp_of(place);
  if (stamp == stamp_) return;
  pdf_ = read_pdf(read_media_file(place, file), place.path, workspace_.writable_directories(), stop);
  stamp_ = std::move(stamp);
}

ReadPart PdfReader::read_part(std::size_t page, std::size_t from, std::size_t max_bytes) const {
  const std::string whole = pdf_.page_with_heading(page);
  const std::string_view rest = std::string_view(whole).substr(from);
  std::string_view part = utf8_head(rest, max_bytes);
  const bool is_last = part.size() == rest.size();
  if (const std::size_t end = part.rfind('\n');
      !is_last && end != std::string_view::npos && end > max_bytes / 2)
    part = part.substr(0, end + 1);

  std::string text = from == 0 ? "" : prompt("read.page_continued", fmt::arg("page", page)) + "\n";
  text.append(trim_end(part)).append("\n");
  text += is_last ? note_after(page) : prompt("read.page_goes_on", fmt::arg("page", page));
  return {{.text = text, .summary = fmt::format("part of page {} of {}", page, pdf_.pages.size())},
          is_last ? 0 : from + part.size()};
}

std::string PdfReader::note_after(std::size_t page) const {
  return page < pdf_.pages.size() ? prompt("read.more_pages", fmt::arg("next", page + 1)) : "";
}

}  // namespace automata
