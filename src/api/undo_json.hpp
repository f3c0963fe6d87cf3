#pragma once

#include "automata/undo.hpp"

namespace automata {

/// The way back from to_json, for a client of the HTTP API.
UndoReport undo_report_from_json(const Json& json);

}  // namespace automata
