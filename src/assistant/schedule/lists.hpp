#pragma once

#include <vector>

#include "assistant/schedule/schedule_store.hpp"
#include "assistant/time/locale.hpp"

namespace automata::assistant {

/// The list that check-ins look at.
inline constexpr auto kTasks = "tasks";

struct Item {
  std::int64_t id = 0;
  std::string list;
  std::string text;
  bool done = false;
  bool from_outside = false;  ///< Written while text from a file or the web was in the model's view.
  Moment created;
};

struct ItemChange {
  std::optional<std::string> text;
  std::optional<bool> done;
  bool from_outside = false;  ///< Of the new text.
};

/// One name for what a model spells in several ways: "To-Do" and "タスク" are "tasks". Empty stays empty.
std::string list_name(std::string_view given);

/// By list, the open ones first, and then the oldest. With no name, of all lists.
std::vector<Item> list_items(Database& store, const std::string& list = "");

/// An item that the list has already is opened again, not doubled. Throws UsageError past a limit.
Item add_item(Database& store, Item item, const Locale& locale);

/// Nothing if there is no such item.
std::optional<Item> change_item(Database& store, std::int64_t id, const ItemChange& change,
                                const Locale& locale);
bool remove_item(Database& store, std::int64_t id);

/// Whether `text` holds `words`, whatever their case, width and spaces.
bool mentions(std::string_view text, std::string_view words);

}  // namespace automata::assistant
