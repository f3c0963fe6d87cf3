#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "agent/history/entry.hpp"

// Which memories a turn has had to do with.
namespace automata::memory {

/// The memory file stores these numbers. Each implies those above it.
enum class Contact {
  none = 0,
  in_view = 1,   ///< The model could read it.
  recalled = 2,  ///< It was brought up for this turn.
  told = 3,      ///< This turn saved it.
};

struct MemoryRef {
  Contact contact = Contact::none;
  std::string id;
  /// One of these is the memory's text, or a part of it. Another memory file may have the same id.
  /// Empty where that is not known.
  std::vector<std::string> texts;
};

// The keys under which an entry's `details` list the ids of memories. They hold no text, which would have to
// be erased with the memory.
inline constexpr auto kPinnedIds = "pinned_memories";
inline constexpr auto kRecalledIds = "recalled_memories";
inline constexpr auto kSavedIds = "saved_memories";
inline constexpr auto kChangedIds = "changed_memories";

/// Those that the turn's entries list.
std::vector<MemoryRef> refs_in(std::span<const Entry> turn);

/// A preface or a result of `recall`, without the lines of those memories.
std::string without_lines(std::string_view text, const std::function<bool(const MemoryRef&)>& is_unwanted);

// As a recorded turn keeps them, without their texts.
std::string encode_refs(const std::vector<MemoryRef>& refs);
std::vector<MemoryRef> decode_refs(std::string_view stored);

/// From each prompt to the next. What comes before the first is one too.
template <class Item>
std::vector<std::span<Item>> turns_in(std::span<Item> entries) {
  std::vector<std::span<Item>> turns;
  for (std::size_t from = 0, to = 1; from < entries.size(); from = to++) {
    while (to < entries.size() && entries[to].template as<entry::Prompt>() == nullptr) ++to;
    turns.push_back(entries.subspan(from, to - from));
  }
  return turns;
}

}  // namespace automata::memory
