#pragma once

#include <string>
#include <string_view>

#include "os/open_directory.hpp"

namespace automata {

/// OpenDirectory::write fills a file of such a name, holding a lock on it, and then renames it.
inline constexpr std::string_view kDraftPrefix = ".automata-draft-";

/// Whether the name is that of a draft. One whose writer has died is removed.
bool sweep_if_draft(const OpenDirectory& directory, const std::string& name);

}  // namespace automata
