#include "undo/indexed_files.hpp"

#include <charconv>

#include "base/text.hpp"

namespace automata {
namespace {

// Drops the label and the number after it. If they are not there, it drops all the text.
std::uint32_t take_labelled(std::string_view& text, std::string_view label) {
  std::uint32_t number = 0;
  if (!consume(text, label)) text = {};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(error == std::errc() ? end - text.data() : text.size());
  return number;
}

std::int64_t take_time(std::string_view& text, std::string_view label) {
  const std::int64_t seconds = take_labelled(text, label);
  return seconds * 1'000'000'000 + take_labelled(text, ":");
}

// git does not promise to keep the form of `details`. An entry in any other is skipped, so its file is read.
std::optional<IndexedBlob> parse_index_entry(std::string_view head, std::string_view details) {
  if (!consume(head, "100644 ") && !consume(head, "100755 ")) return std::nullopt;
  IndexedBlob blob{.id = BlobId(head)};
  head.remove_prefix(std::min(sizeof(BlobId), head.size()));
  if (!consume(head, " 0\t")) return std::nullopt;
  blob.path = head;
  blob.changed_ns = take_time(details, "  ctime: ");
  blob.modified_ns = take_time(details, "\n  mtime: ");
  take_labelled(details, "\n  dev: ");
  blob.inode = take_labelled(details, "\tino: ");
  take_labelled(details, "\n  uid: ");
  take_labelled(details, "\tgid: ");
  blob.size = take_labelled(details, "\n  size: ");
  // With flags, git may have taken the file on trust.
  return details == "\tflags: 0\n" ? std::optional(blob) : std::nullopt;
}

}  // namespace

bool IndexedBlob::describes(const FileStatus& status) const {
  return status.size == size && static_cast<std::uint32_t>(status.inode) == inode &&
         status.modified_ns == modified_ns && status.changed_ns == changed_ns;
}

void take_indexed_files(std::string& pending, const std::function<void(const IndexedBlob&)>& on_blob) {
  std::string_view rest = pending;
  while (true) {
    const std::size_t zero = rest.find('\0');
    const std::size_t end = rest.find('\n', rest.find("\tflags: ", zero));
    if (end == std::string_view::npos) break;
    if (const auto blob = parse_index_entry(rest.substr(0, zero), rest.substr(zero + 1, end - zero)))
      on_blob(*blob);
    rest.remove_prefix(end + 1);
  }
  pending.erase(0, pending.size() - rest.size());
}

void list_indexed_files(const Git& git, const std::filesystem::path& top, const std::stop_token& stop,
                        const std::function<void(const IndexedBlob&)>& on_blob) {
  const GitCall call{
      .directory = top,
      .arguments = {"ls-files", "--stage", "--debug", "-z", "--", ":(attr:!filter !working-tree-encoding)"},
      .stop = stop};
  std::string pending;
  git.stream(call, [&](std::string_view piece) { take_indexed_files(pending += piece, on_blob); });
}

}  // namespace automata
