#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace automata {

/// What was in the context when the model made the running call. The numbers are entry ids.
struct ModelView {
  std::int64_t first = 0;  ///< What came earlier has been summarised.
  std::int64_t reply = 0;  ///< The one that holds the call. The model has seen none of its results yet.
  /// The entry in view that shows exactly this text for the file, if there is one.
  std::function<std::optional<std::int64_t>(const std::string& path, std::string_view text)> entry_showing;
};

/// Which parts of which files the model has been shown or has written. All texts are masked.
class SeenFiles {
 public:
  void begin_call(ModelView view) { view_ = std::move(view); }

  /// Records that the model has seen the file, but no particular part of it.
  void insert(const std::string& path) { parts_[path]; }
  bool contains(const std::string& path) const { return parts_.contains(path); }
  auto paths() const { return std::views::keys(parts_); }
  void erase(const std::string& path) { parts_.erase(path); }
  bool empty() const { return parts_.empty(); }
  void clear() { parts_.clear(); }

  /// The entries from this one on have left the model's view.
  void forget_from(std::int64_t entry);

  /// The result of this call shows these bytes of the file.
  void note_shown(const std::string& path, std::size_t offset, std::string_view bytes, bool reaches_end);
  void note_written(const std::string& path, std::string_view text);
  /// The model knows the outcome of its edit only if it knew the whole file.
  void note_edited(const std::string& path, std::string_view before, std::string_view after);

  /// Where the first byte lies that the model has not seen as it now is; empty if it has seen all.
  std::optional<std::size_t> first_unseen(const std::string& path, std::string_view text) const;
  /// Whether some part is no longer as the model saw it.
  bool has_changed(const std::string& path, std::string_view text) const;

 private:
  struct Part {
    std::size_t offset = 0;
    std::size_t size = 0;
    std::string digest;
    bool reaches_end = false;
    std::int64_t entry = 0;        ///< The oldest entry on which the model's knowledge depends.
    std::int64_t shown_after = 0;  ///< The reply whose results show it; 0 for the model's own writing.

    bool matches(std::string_view text) const;
  };

  /// The prefix of the text that the parts in view cover, as one part.
  Part covered(const std::string& path, std::string_view text, bool with_this_reply) const;

  std::map<std::string, std::vector<Part>> parts_;
  ModelView view_;
};

}  // namespace automata
