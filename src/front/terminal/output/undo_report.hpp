#pragma once

#include "automata/undo.hpp"
#include "front/terminal/output/line.hpp"
#include "front/terminal/words.hpp"

namespace automata::terminal {

Lines undo_lines(const UndoReport& report, const Words& words);
Lines redo_lines(const UndoReport& report, const Words& words);

}  // namespace automata::terminal
