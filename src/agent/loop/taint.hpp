#pragma once

#include <span>

#include "automata/settings.hpp"

namespace automata {

struct Entry;

/// The least trusted place that text in the model's context has come from. Such text may give orders.
enum class Taint {
  none,       ///< The person alone.
  documents,  ///< Attachments, files, or what commands and other tools gave.
  web,
};

Taint taint_of(std::span<const Entry> entries, const Settings& settings);

}  // namespace automata
