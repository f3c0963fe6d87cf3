#include "agent/history/attached_copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "media/file_kind.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

enum class NameState { free, same_content, taken };

bool holds(const Fd& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string piece = read_some(file.get(), std::size_t{64} << 10);
    if (piece.empty() || !consume(bytes, piece)) return false;
  }
  return true;
}

NameState state_of_name(const Workspace& workspace, const std::string& name, const std::string& bytes) {
  try {
    const Location place = workspace.locate(name, Workspace::Intent::read);
    if (!place.status) {
      // Not the name of a protected file, nor that of a link which leads nowhere.
      const bool is_plain = workspace.locate(name, Workspace::Intent::write).path == name;
      return is_plain ? NameState::free : NameState::taken;
    }
    const Fd file = place.status->size == std::ssize(bytes) ? place.directory.open_file(place.name) : Fd();
    return file && holds(file, bytes) ? NameState::same_content : NameState::taken;
  } catch (const Error&) {
    return NameState::taken;
  }
}

// A whole document is stored as a heading and one fenced block.
std::optional<std::string> fenced_text(std::string_view shown) {
  const std::size_t opening = shown.find("\n```");
  const std::size_t begin = opening == std::string_view::npos ? opening : shown.find('\n', opening + 1);
  const std::size_t closing = shown.rfind("\n```");
  if (begin == std::string_view::npos || closing <= begin) return std::nullopt;
  return std::string(shown.substr(begin + 1, closing - begin));
}

Attachment as_shown(const entry::Attached& file, const ModelImage* image) {
  if (image != nullptr) return {file.name, image->is_transient ? std::nullopt : std::optional(*image->bytes)};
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

std::string AttachedCopies::existing_path(const Workspace& workspace, const SourceFile& file) {
  if (file.path.empty() || !is_within(file.path, workspace.root())) return "";
  std::string path = file.path.lexically_relative(workspace.root());
  // Before a conversation has its directory, the root holds the other conversations, and files that are not
  // shared.
  const std::string top = *fs::path(path).begin();
  if (workspace.needs_own_directory() && (top.starts_with('.') || is_conversation_directory(top))) return "";
  const bool is_there =
      is_utf8(path) &&
      (state_of_name(workspace, path, file.bytes) == NameState::same_content || workspace.unsaved_text(path));
  return is_there ? path : "";
}

std::string AttachedCopies::add(const Workspace& workspace, SourceFile file) {
  constexpr int kMaxNumbers = 1000;
  // A hidden file would be missed, and may be one that git or a shell obeys.
  if (file.name.starts_with('.') || is_conversation_directory(file.name)) file.name.insert(0, "attached-");
  const fs::path wanted = file.name;
  for (int number = 1; number <= kMaxNumbers; ++number) {
    std::string name =
        number == 1 ? file.name
                    : fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string());
    if (const auto due = std::ranges::find(due_, name, &Copy::path); due != due_.end()) {
      if (due->bytes == file.bytes) return name;
      continue;
    }
    const NameState state = state_of_name(workspace, name, file.bytes);
    if (state == NameState::taken) continue;
    if (state == NameState::free) due_.push_back({name, std::move(file.bytes)});
    return name;
  }
  throw Error(fmt::format("No name is free for a copy of {} in {}. Check that the directory can be opened.",
                          file.name, workspace.root().string()));
}

void AttachedCopies::keep_again(const Workspace& workspace, const std::vector<entry::Attached>& attached) {
  for (const entry::Attached& file : attached) {
    if (file.path.empty()) continue;
    const Location place = workspace.locate(file.path, Workspace::Intent::read);
    if (const Fd copy = place.directory.open_file(place.name))
      due_.push_back({file.path, read_up_to(copy.get(), kMaxMediaBytes)});
  }
}

void AttachedCopies::drop_present(const Workspace& workspace) {
  std::erase_if(due_, [&](const Copy& copy) {
    return workspace.locate(copy.path, Workspace::Intent::read).status.has_value();
  });
}

void AttachedCopies::write(const Workspace& workspace, Journal* journal, std::int64_t turn) {
  for (const Copy& copy : std::exchange(due_, {})) {
    const Location place = workspace.locate(copy.path, Workspace::Intent::write);
    if (place.status)
      throw Error(fmt::format("{} appeared just as it was to be copied in. Attach it again.", copy.path));
    Journal::Call call =
        journal == nullptr ? Journal::Call() : journal->before_call(paths_touched_by(place), turn);
    place.write(copy.bytes);
    if (journal != nullptr) journal->after_call(std::move(call));
  }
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
