#pragma once

#include <string>
#include <vector>

#include "agent/aided_turn.hpp"
#include "agent/attached_copies.hpp"
#include "automata/attachment.hpp"

namespace automata {

/// The request with its attachments, each of which is shown whole or left in the folder to be read in parts.
/// Its `context` is left to the caller. Throws, having changed nothing, if one of them cannot be used.
entry::Prompt attach(const TurnParts& parts, const std::string& request,
                     const std::vector<Attachment>& attachments, AttachedCopies& copies,
                     const Listener& notify, const std::stop_token& stop);

/// Lets the aids for weak models know of the attached files that are in the folder.
void add_attached(FilesPreface& preface, const entry::Prompt& asked);

}  // namespace automata
