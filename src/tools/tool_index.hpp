#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agent/extension.hpp"

namespace automata {

/// Something that the model can ask for by name.
struct IndexItem {
  std::string name;
  std::string description;
};

/// A line an item, with the descriptions shortened alike until it fits. If even the names do not, it says how
/// many are left out.
std::string index_text(const std::vector<IndexItem>& items, int max_tokens);

/// Those that hold most of the words of `query`.
std::vector<IndexItem> search_index(const std::vector<IndexItem>& items, std::string_view query);

/// Lists the indexed tools after all, unless their schemas would take over a fifth of the window. Then it
/// adds the tools that describe and call them. A schema arrives as a result, so the prompt's prefix stays as
/// it is.
void list_or_index(ToolOffer& offer);

/// Does that to what the extensions before it gave.
std::unique_ptr<Extension> tool_index();

}  // namespace automata
