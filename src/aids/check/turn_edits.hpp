#pragma once

#include <string>
#include <vector>

#include "agent/loop/turn_loop.hpp"

namespace automata {

/// What the turn has done to one file, first state against last. Secrets are masked.
struct FileEdit {
  FileChange change;
  std::vector<std::string> removed;
  std::vector<std::string> added;
};

/// The files that only a check has changed, such as its reports, are left out of both.
std::vector<FileEdit> edits_of(const Turn& turn);
/// Equal when the files are, and empty while they are as the turn found them.
std::string fingerprint_of(const Turn& turn);

std::string as_short_diff(const std::vector<FileEdit>& edits, std::size_t max_bytes);

/// The changes to tests, and to their settings, that could let a wrong program pass.
struct TestEdits {
  std::vector<std::string> paths;
  bool tests_less = false;  ///< An assertion or a file is gone, or a test is skipped.
};

/// Mere additions to a test file count only if no other file has changed.
TestEdits test_edits_in(const std::vector<FileEdit>& edits);

}  // namespace automata
