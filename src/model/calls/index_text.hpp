#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace automata {

/// Something that the model can ask for by name.
struct IndexItem {
  std::string name;
  std::string description;
};

/// A line an item, with the descriptions shortened alike until it fits. If even the names do not, it says how
/// many are left out.
std::string index_text(const std::vector<IndexItem>& items, int most_tokens);

/// Those that hold most of the words of `query`.
std::vector<IndexItem> search_index(const std::vector<IndexItem>& items, std::string_view query);

}  // namespace automata
