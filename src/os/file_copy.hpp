#pragma once

#include <stop_token>

#include "os/open_directory.hpp"

namespace automata {

struct CopyOptions {
  mode_t permissions = 0600;
  std::int64_t modified_ns = 0;  ///< 0 is now.
  bool only_reflink = false;
  std::stop_token stop;
};

/// Makes `name` a copy of `source` in one step, as a reflink where the disk has them. False if only that
/// would do and there is none. Throws Error and Cancelled, and then leaves nothing behind.
bool copy_file(const Fd& source, const OpenDirectory& directory, const std::string& name,
               const CopyOptions& options);

}  // namespace automata
