#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "workspace/workspace.hpp"

namespace automata {

/// A file of any size, as the model may see it: with masks in the place of secrets.
class ShownFile {
 public:
  /// Throws unless it is a regular file that can be read.
  ShownFile(Workspace& workspace, const Location& place);

  /// Offsets count the bytes of what is shown.
  std::string read(std::int64_t offset, std::size_t most) const;

  /// Empty if there is no mask in it.
  const std::optional<std::string>& masked() const { return masked_; }
  const Fd& file() const { return file_; }

 private:
  Fd file_;
  std::optional<std::string> masked_;
};

}  // namespace automata
