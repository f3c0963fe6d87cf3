#pragma once

#include "agent/aids/file_choice.hpp"
#include "model/model.hpp"

namespace automata {

/// What must survive when the file is written again for that request. Asked to change one part, a weak model
/// leaves out the others.
FileShape shape_to_keep(const SmallFile& file, const RequestReading& reading);

}  // namespace automata
