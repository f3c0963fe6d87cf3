#include "agent/history/turn_input.hpp"

#include "base/text.hpp"
#include "media/file_kind.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

// A whole document is stored as a heading and one fenced block.
std::optional<std::string> fenced_text(std::string_view shown) {
  const std::size_t opening = shown.find("\n```");
  const std::size_t begin = opening == std::string_view::npos ? opening : shown.find('\n', opening + 1);
  const std::size_t closing = shown.rfind("\n```");
  if (begin == std::string_view::npos || closing <= begin) return std::nullopt;
  return std::string(shown.substr(begin + 1, closing - begin));
}

Attachment as_shown(const entry::Attached& file, const ModelImage* image) {
  if (image != nullptr) return {file.name, image->passes ? std::nullopt : std::optional(*image->bytes)};
  // Text under a PDF's name would be refused as a broken download.
  const bool is_pdf = ascii_lower(file.name).ends_with(".pdf");
  return {is_pdf ? file.name + ".txt" : file.name, file.is_whole ? fenced_text(file.text) : std::nullopt};
}

std::optional<std::string> read_copy(const Workspace& workspace, const std::string& path) {
  try {
    const Location place = workspace.locate(path, Workspace::Intent::read);
    const Fd copy = place.status ? place.directory.open_file(place.name) : Fd();
    return copy ? std::optional(read_up_to(copy.get(), kMaxMediaBytes)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // What the prompt holds stands in for it.
  }
}

}  // namespace

std::vector<std::string> corrections_in(std::span<const Entry> turn) {
  std::vector<std::string> texts;
  for (const Entry& item : turn) {
    const auto* note = item.as<entry::Note>();
    if (note != nullptr && note->from_person) texts.push_back(note->text);
  }
  return texts;
}

AttachmentRecovery::AttachmentRecovery(const entry::Prompt& asked) {
  for (std::size_t at = 0; at < asked.attached.size(); ++at) {  // The images come first.
    const entry::Attached& file = asked.attached[at];
    files_.push_back(
        {file.name, file.path, as_shown(file, at < asked.images.size() ? &asked.images[at] : nullptr)});
  }
}

void AttachmentRecovery::read_copies(const Workspace& workspace) {
  for (File& file : files_) {
    if (file.path.empty()) continue;
    if (std::optional<std::string> bytes = read_copy(workspace, file.path))
      file.found = {file.name, std::move(bytes)};
  }
}

std::vector<Attachment> AttachmentRecovery::take() && {
  std::vector<Attachment> attachments;
  for (File& file : files_) {
    if (file.found.bytes) attachments.push_back(std::move(file.found));
  }
  return attachments;
}

}  // namespace automata
