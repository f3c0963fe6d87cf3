#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

namespace automata::mcp {

/// Gives each tool a name that every chat template takes and no other tool has, and never changes it.
class ToolNamer {
 public:
  ToolNamer();

  /// SERVER_TOOL where that is valid and free.
  const std::string& name(const std::string& server, const std::string& tool);

  /// Such tools should be named first, so that a sanitised name does not take theirs.
  static bool has_valid_name(const std::string& server, const std::string& tool);

 private:
  bool claim(const std::string& name);

  std::map<std::pair<std::string, std::string>, std::string> given_;
  std::set<std::string> taken_;
};

}  // namespace automata::mcp
