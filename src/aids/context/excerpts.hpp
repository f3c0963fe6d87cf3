#pragma once

#include <set>
#include <string>
#include <vector>

#include "agent/loop/turn_loop.hpp"
#include "aids/context/project_index.hpp"
#include "workspace/project_files.hpp"

namespace automata {

/// The text of all messages that the model is shown.
std::string text_in_view(const Turn& turn);

/// Gathers files, and parts of large ones, for the model to read. It leaves out what is in view already.
class Excerpts {
 public:
  Excerpts(const Turn& turn, const std::vector<IndexedFile>& files);

  /// Each adds what fits while the whole stays within `max_bytes`.
  void add_all_if_they_fit(std::size_t max_bytes);
  void add_named(const std::vector<NamedFile>& named, std::size_t max_bytes);
  /// The best matches, and the small files that those so far import.
  void add_likely(std::size_t max_bytes);

  const std::string& text() const { return text_; }
  bool has_whole(const std::string& path) const { return whole_.contains(path); }

 private:
  bool add(const IndexedFile& file, const Passage* part, std::size_t max_bytes);
  void add_imports(const IndexedFile& file, std::size_t max_bytes);

  Workspace& workspace_;
  const std::vector<IndexedFile>& files_;
  std::string in_view_;
  std::string text_;
  std::set<std::string> whole_;
};

/// The paths, each with the names that it defines unless it is shown whole. If they do not all fit, the best
/// matches, and a count for each directory at the top.
std::string project_map(const std::vector<IndexedFile>& files, const Excerpts& shown, std::size_t max_bytes);

/// What a failure's output points to, and the model has not seen.
std::string excerpts_for(const Turn& turn, std::string_view output);

}  // namespace automata
