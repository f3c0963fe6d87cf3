#include "tools/files/text_files.hpp"

#include <algorithm>
#include <cerrno>

#include "automata/error.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "media/file_kind.hpp"
#include "tools/files/diff.hpp"

namespace automata {
namespace {

[[noreturn]] void refuse_file(std::string_view reason, const std::string& path) {
  throw Error(prompt(reason, fmt::arg("path", path.empty() ? "." : path)));
}

}  // namespace

void require_present(const Location& place) {
  if (place.status) return;
  const std::string near =
      nearest(place.to_make.empty() ? place.name : place.to_make.front(), place.directory.names());
  if (near.empty()) refuse_file("path.missing", place.path);
  throw Error(prompt("path.missing_but_near", fmt::arg("path", place.path), fmt::arg("near", near)));
}

Fd open_regular(const Location& place) {
  require_present(place);
  if (place.is(FileStatus::Kind::directory)) refuse_file("file.is_folder", place.path);
  if (!place.is(FileStatus::Kind::file)) refuse_file("file.is_special", place.path);
  Fd file = place.directory.open_file(place.name);
  if (!file) throw_system_error("Cannot read " + place.path);
  return file;
}

void require_text(std::string_view bytes, const std::string& path) {
  const TextFault fault = fault_as_text(bytes);
  if (fault == TextFault::utf16) refuse_file("file.is_utf16", path);
  if (fault == TextFault::binary) refuse_file("file.is_binary", path);
  if (fault == TextFault::not_utf8) refuse_file("file.not_utf8", path);
}

MaskedText read_as_shown(Workspace& workspace, const Location& place) {
  const Fd file = open_regular(place);
  if (place.status->size > kLargestTextFile) refuse_file("file.too_large", place.path);
  std::string bytes = read_up_to(file.get(), kLargestTextFile);
  require_text(bytes, place.path);
  return workspace.secrets().mask_file(place.path, std::move(bytes));
}

ToolResult save_text(const Location& place, const MaskedText& before, const MaskedText& after) {
  if (place.is(FileStatus::Kind::directory)) refuse_file("file.is_folder", place.path);
  if (place.is(FileStatus::Kind::special)) refuse_file("file.is_special", place.path);
  // Replacing a file needs only the directory's permission, but the user meant what the file's own says.
  if (place.is(FileStatus::Kind::file) && !place.directory.may_write(place.name)) {
    if (errno == EROFS) throw_system_error("Cannot write " + place.path);
    refuse_file("file.read_only", place.path);
  }
  if (std::ssize(after.real()) > kLargestTextFile) refuse_file("file.too_large", place.path);
  place.write(after.real());
  const Diff diff = diff_lines(before.text(), after.text());
  return {.summary = fmt::format("+{} -{}", diff.added, diff.removed), .diff = diff.hunks};
}

std::string respelling_note(const Location& place) {
  return place.respelled ? prompt("path.respelled", fmt::arg("path", place.path)) + "\n" : "";
}

std::string with_line_ends_of(std::string_view file, std::string_view text) {
  const std::string_view rest = file.substr(first_line(file).size());
  const bool uses_crlf = rest.starts_with("\r\n");
  const bool uses_cr = !rest.empty() && !contains(rest, "\n");  // As old Mac spreadsheets save a CSV.
  if (!uses_crlf && !uses_cr) return std::string(text);
  return replace_all(replace_all(text, "\r\n", "\n"), "\n", uses_cr ? "\r" : "\r\n");
}

ShownFile::ShownFile(Workspace& workspace, const Location& place) : file_(open_regular(place)) {
  // Of a larger file, the gate masks the part that is read.
  constexpr std::int64_t kLargestMasked = std::int64_t{16} << 20;
  if (place.status->size > kLargestMasked || !workspace.secrets().may_mask(place.path)) return;
  const MaskedText text = workspace.secrets().mask_file(place.path, read_at(file_, 0, place.status->size));
  if (text.has_masks()) masked_ = text.text();
}

std::string ShownFile::read(std::int64_t offset, std::size_t most) const {
  return masked_ ? masked_->substr(std::min<std::size_t>(offset, masked_->size()), most)
                 : read_at(file_, offset, most);
}

}  // namespace automata
