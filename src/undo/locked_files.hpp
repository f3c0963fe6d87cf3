#pragma once

#include "undo/file_record.hpp"

namespace automata {

/// Puts back the protected files among a call's changes, and returns their paths. The sandbox cannot lock a
/// file that does not exist yet, and Landlock cannot lock one at all.
std::vector<std::string> put_back_locked(const std::vector<StateChange>& changes, const Workspace& workspace,
                                         FileRecord& record);

}  // namespace automata
