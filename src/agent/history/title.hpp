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

/// Whether the request has at least half of the title's key words. A weak model often names a worked example.
bool is_drawn_from(std::string_view request, std::string_view title);

/// Empty if the model gives none, or the server fails. Throws only Cancelled.
std::string ask_for_title(ContextKeeper& context, const std::stop_token& stop);

}  // namespace automata
