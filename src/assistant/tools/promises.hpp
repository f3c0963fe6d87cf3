#pragma once

#include <span>

#include "assistant/schedule/jobs.hpp"

namespace automata::assistant {

/// Whether the reply says that the person will be reminded, at a time for which none of the jobs is set.
bool makes_empty_promise(std::string_view reply, std::span<const Job> jobs, const Zone& zone, Moment now);

}  // namespace automata::assistant
