#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include "automata/agent.hpp"

// What the values of each enumeration are called in JSON, in their order.
namespace automata::wire {

constexpr auto names(FileChange::Kind /*any*/) { return std::array{"created", "modified", "deleted"}; }
constexpr auto names(Outcome::Status /*any*/) {
  return std::array{"done", "failed", "limited", "interrupted"};
}
constexpr auto names(RepositoryChange::Result /*any*/) {
  return std::array{"reverted", "changed_since", "pushed", "not_saved"};
}
constexpr auto names(PlanItem::State /*any*/) { return std::array{"pending", "active", "done"}; }
constexpr auto names(Question::Kind /*any*/) {
  return std::array{"trust", "start_server", "download",      "unsandboxed",
                    "tool",  "irreversible", "changed_server"};
}
constexpr auto names(event::Notice::Level /*any*/) { return std::array{"debug", "info", "warning"}; }
constexpr auto names(event::Preparing::Stage /*any*/) { return std::array{"downloading", "loading"}; }
constexpr auto names(event::RequestStarted::Purpose /*any*/) {
  return std::array{"step", "title", "summary"};
}

template <class Enum>
const char* name(Enum value) {
  return names(value).at(static_cast<std::size_t>(value));
}

template <class Enum>
Enum value_named(std::string_view given, Enum otherwise) {
  const auto all = names(otherwise);
  const auto found = std::find(all.begin(), all.end(), given);
  return found == all.end() ? otherwise : static_cast<Enum>(found - all.begin());
}

}  // namespace automata::wire
