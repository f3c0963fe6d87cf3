#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "workspace/outline.hpp"
#include "workspace/workspace.hpp"

namespace automata {

/// A small file, or one definition of a large one.
struct Passage {
  std::size_t first_line = 0;  ///< From 0.
  std::size_t end_line = 0;
  std::string name;  ///< Of the definition.
  double score = 0;
};

struct IndexedFile {
  std::string path;
  bool is_read = false;
  std::string text;  ///< With its secrets unmasked.
  std::vector<Definition> definitions;
  std::vector<Passage> passages;
  double score = 0;
};

/// The files with their scores for the query, by BM25 over passages, in which a word counts more in a path or
/// in a definition's name. It reads at most 4,000 files and 16 MiB, first those whose path matches.
std::vector<IndexedFile> index_files(const Workspace& workspace, const std::vector<std::string>& paths,
                                     std::string_view query, const std::stop_token& stop);

/// The best first, and otherwise in their order.
std::vector<const IndexedFile*> by_score(const std::vector<IndexedFile>& files);

}  // namespace automata
