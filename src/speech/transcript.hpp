#pragma once

#include <string>
#include <string_view>

#include "speech/utterance.hpp"

namespace automata {

/// On one line, and without what Whisper is known to make up. Empty if nothing is left.
std::string believable_part(std::string_view transcript, const Utterance& utterance);

/// Those of a transcript that its believable part lacks.
std::string sentences_left_out(std::string_view transcript, std::string_view kept);

}  // namespace automata
