#pragma once

#include <string>
#include <vector>

#include "memory/record.hpp"
#include "memory/search/terms.hpp"

namespace automata::memory {

/// How the model is shown where a memory is from: its id, its date, who said it, and a source that is not
/// the person.
std::string label_of(const Memory& memory, const std::string& zone);

/// One line: the label, and then in quotes at most about `bytes` of the text, chosen by the terms.
std::string line_of(const Memory& memory, const std::string& zone, const std::vector<QueryTerm>& terms,
                    std::size_t bytes);

}  // namespace automata::memory
