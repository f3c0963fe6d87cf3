#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assistant/time/locale.hpp"

namespace automata::assistant {

/// The words for its time, if the request is one sentence that orders a reminder at one clear time, as
/// "Remind me in ten minutes to stretch" is. Nothing wherever there is doubt.
std::optional<std::string> time_of_ordered_reminder(std::string_view request, const Locale& locale,
                                                    Moment now);

}  // namespace automata::assistant
