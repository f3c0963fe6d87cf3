#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>
#include <utility>

#include "automata/conversations.hpp"
#include "automata/error.hpp"
#include "base/text.hpp"
#include "launcher/engine.hpp"

namespace automata {
namespace {

struct Choice {
  std::string word;
  std::string meaning;
};

/// Where the words so far have led.
struct Place {
  const CLI::App* command = nullptr;
  const CLI::Option* awaited = nullptr;  ///< The flag whose value comes next.
  SettingsRequest settings;
};

const CLI::Option* flag_named(const CLI::App* command, const std::string& word) {
  for (; command != nullptr; command = command->get_parent()) {
    if (const CLI::Option* flag = command->get_option_no_throw(word)) return flag;
  }
  return nullptr;
}

void pass(Place& place, const std::string& word) {
  if (word.starts_with('-')) {
    const CLI::Option* flag = flag_named(place.command, word);
    place.awaited = flag != nullptr && flag->get_items_expected_max() > 0 ? flag : nullptr;
  } else if (const CLI::Option* flag = std::exchange(place.awaited, nullptr)) {
    if (flag->check_name("--config")) place.settings.config = word;
    if (flag->check_name("--profile")) place.settings.profile = word;
    if (flag->check_name("-C")) place.settings.folder = word;
  } else {
    for (const CLI::App* command : place.command->get_subcommands({})) {
      if (command->check_name(word)) place.command = command;
    }
  }
}

std::vector<Choice> flags_at(const Place& place) {
  std::vector<const CLI::Option*> flags = place.command->get_options();
  if (place.command->get_parent() != nullptr) {
    for (const char* shared : {"--config", "--profile", "-C"})
      flags.push_back(flag_named(place.command, shared));
  }
  std::vector<Choice> choices;
  for (const CLI::Option* flag : flags) {
    for (const std::string& name : flag->get_lnames())
      choices.push_back({"--" + name, flag->get_description()});
    for (const std::string& name : flag->get_snames())
      choices.push_back({"-" + name, flag->get_description()});
  }
  return choices;
}

std::vector<Choice> values_at(const Place& place) {
  const CLI::Option& flag = *place.awaited;
  if (flag.check_name("--backend")) {
    std::vector<Choice> backends;
    for (const std::string& name : backend_names()) backends.push_back({name});
    return backends;
  }
  if (flag.check_name("--kind")) return {{"fact"}, {"turn"}, {"summary"}};
  std::vector<Choice> choices;
  try {
    if (flag.check_name("--profile")) {
      for (const std::string& name : load_settings(place.settings).profiles) choices.push_back({name});
    } else if (flag.check_name("--resume")) {
      for (const ConversationInfo& conversation : list_conversations(load_settings(place.settings)))
        choices.push_back({conversation.id, conversation.title});
    }
  } catch (const Error&) {
    return {};  // The command says what is wrong, once it is run.
  }
  return choices;
}

std::vector<Choice> choices_at(const Place& place, const std::string& begun) {
  if (begun.starts_with('-')) return flags_at(place);
  if (place.awaited != nullptr) return values_at(place);
  std::vector<Choice> choices;
  for (const CLI::App* command : place.command->get_subcommands({}))
    choices.push_back({command->get_name(), command->get_description()});
  return choices;
}

std::string_view kind_of_path_at(const Place& place) {
  if (place.awaited == nullptr) return place.command->get_option_no_throw("FILE") != nullptr ? ":files" : "";
  const std::string value = place.awaited->get_type_name();
  if (value == "DIR") return ":folders";
  return value == "FILE" || value == "MODEL" ? ":files" : "";
}

bool has_control_character(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; });
}

}  // namespace

std::vector<std::string> completions(const CLI::App& app, const std::vector<std::string>& words) {
  if (words.empty()) return {};
  Place place{.command = &app};
  for (const std::string& word : std::span(words).first(words.size() - 1)) {
    if (word == "--") return {":files"};  // What follows is not ours.
    pass(place, word);
  }
  const std::string& begun = words.back();
  if (const std::string_view kind = kind_of_path_at(place); !kind.empty() && !begun.starts_with('-'))
    return {std::string(kind)};
  std::vector<std::string> lines;
  for (const auto& [word, meaning] : choices_at(place, begun)) {
    if (word.starts_with(begun) && !has_control_character(word))
      lines.push_back(word + "\t" + std::string(first_line(meaning)));
  }
  return lines;
}

}  // namespace automata
