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

/// Offers the indexed tools in full if their schemas fit a fifth of the window. Otherwise it adds tools that
/// describe and call them; a schema then arrives as a result, so the prompt's prefix does not change.
void list_or_index(ToolOffer& offer);

/// Applies list_or_index to the earlier extensions' tools.
std::unique_ptr<Extension> tool_index();

}  // namespace automata
