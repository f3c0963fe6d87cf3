#include "workspace/seen_files.hpp"

#include <algorithm>

#include "base/crypto.hpp"

namespace automata {

bool SeenFiles::Part::matches(std::string_view text) const {
  return (reaches_end ? offset + size == text.size() : offset + size <= text.size()) &&
         sha256(text.substr(offset, size)) == digest;
}

void SeenFiles::forget_from(std::int64_t entry) {
  for (auto& [path, parts] : parts_)
    std::erase_if(parts, [&](const Part& part) { return part.entry >= entry || part.shown_after >= entry; });
}

void SeenFiles::note_shown(const std::string& path, std::size_t offset, std::string_view bytes,
                           bool reaches_end) {
  const Part shown{offset, bytes.size(), sha256(bytes), reaches_end, view_.reply, view_.reply};
  std::vector<Part>& parts = parts_[path];
  // The same bytes, if they were shown earlier, are known to this reply already.
  std::erase_if(parts, [&](const Part& part) {
    const bool is_replaced =
        part.offset >= offset && (reaches_end || part.offset + part.size <= offset + shown.size);
    return is_replaced && part.digest != shown.digest;
  });
  parts.insert(std::ranges::upper_bound(parts, offset, {}, &Part::offset), shown);
}

void SeenFiles::note_written(const std::string& path, std::string_view text) {
  parts_[path] = {{0, text.size(), sha256(text), true, view_.reply}};
}

void SeenFiles::note_edited(const std::string& path, std::string_view before, std::string_view after) {
  if (before.empty()) return note_written(path, after);
  Part known = covered(path, before, /*with_this_reply=*/false);
  if (!known.reaches_end) known = covered(path, before, /*with_this_reply=*/true);
  known.size = after.size();
  known.digest = sha256(after);
  parts_[path].assign(known.reaches_end ? 1 : 0, known);
}

std::optional<std::size_t> SeenFiles::first_unseen(const std::string& path, std::string_view text) const {
  const Part known = covered(path, text, /*with_this_reply=*/false);
  return known.reaches_end ? std::nullopt : std::optional(known.size);
}

bool SeenFiles::has_changed(const std::string& path, std::string_view text) const {
  const auto parts = parts_.find(path);
  return parts != parts_.end() &&
         std::ranges::any_of(parts->second, [&](const Part& part) { return !part.matches(text); });
}

SeenFiles::Part SeenFiles::covered(const std::string& path, std::string_view text,
                                   bool with_this_reply) const {
  Part known{.entry = view_.reply};
  if (const auto parts = parts_.find(path); parts != parts_.end()) {
    for (const Part& part : parts->second) {
      const bool is_in_view =
          part.entry >= view_.first && (with_this_reply || part.shown_after < view_.reply);
      if (!is_in_view || part.offset > known.size || !part.matches(text)) continue;
      known.size = std::max(known.size, part.offset + part.size);
      known.entry = std::min(known.entry, part.entry);
      known.shown_after = std::max(known.shown_after, part.shown_after);
      known.reaches_end = known.reaches_end || part.reaches_end;
    }
  }
  if (known.reaches_end || !view_.entry_showing) return known;
  const std::optional<std::int64_t> entry = view_.entry_showing(path, text);
  return entry ? Part{.size = text.size(), .reaches_end = true, .entry = *entry} : known;
}

}  // namespace automata
