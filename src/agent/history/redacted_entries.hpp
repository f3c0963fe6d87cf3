#pragma once

#include <functional>
#include <string>
#include <vector>

#include "agent/history/entry.hpp"
#include "store/database.hpp"

// An entry may have a second form, which is all that the model gets of it. The person still reads the first.
namespace automata {

/// SQL for the body of an entry in the model's form.
inline constexpr std::string_view kBodyForModel =
    R"(CASE WHEN instr(body, '"for_model":') AND json_valid(body))"
    " THEN coalesce(json_extract(body, '$.for_model'), body) ELSE body END";

/// Gives `redact` all entries from `first` on in the model's form, undone ones too, and stores what it has
/// changed. The conversation may be open elsewhere. False if nothing changed.
bool redact_entries(Database& store, const std::string& id, std::int64_t first,
                    const std::function<void(std::vector<Entry>&)>& redact);

/// As `redact` gets them. One that cannot be read is left out.
std::vector<Entry> read_for_model(Database& store, const std::string& id, std::int64_t first = 0);

/// Changes whenever some of the conversation's entries are redacted; 0 if none has been.
std::int64_t last_redaction(Database& store, const std::string& id);

}  // namespace automata
