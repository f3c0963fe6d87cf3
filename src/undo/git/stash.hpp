#pragma once

#include <string>
#include <string_view>

// The stash is a list, which git keeps as the reflog of refs/stash.
namespace automata {

/// The list `now`, with the entries that were dropped from `before` to `after`, and without those added.
std::string revert_stash(std::string_view before, std::string_view after, std::string_view now);

/// The id of the latest entry; empty if there is none.
std::string top_of_stash(std::string_view list);

}  // namespace automata
