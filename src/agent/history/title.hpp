#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "agent/context/context_keeper.hpp"

namespace automata {

/// The first words of a request or of a model's title, as one short line.
std::string title_from(std::string_view text);

/// As title_from, after the name of the first attachment, since "Summarise this" alone tells nothing.
std::string title_for(const entry::Prompt& asked);

/// Empty if the model gives none, or the server fails. Throws only Cancelled.
std::string ask_for_title(ContextKeeper& context, std::string_view request, const std::stop_token& stop);

}  // namespace automata
