#include "agent/hooks.hpp"

namespace automata {

void FileGuide::before_step(StepGuide& guide) {
  constexpr std::size_t kMostFiles = 200;
  std::vector<std::string> files = workspace_.list_files(kMostFiles, /*hidden=*/true);
  if (files.size() < kMostFiles) guide.files = std::move(files);
}

}  // namespace automata
