#include "command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "base/text.hpp"

namespace automata {
namespace {

std::string roff(std::string_view text) {
  const std::string escaped = replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
  return escaped.starts_with('.') || escaped.starts_with('\'') ? "\\&" + escaped : escaped;
}

std::string bold(std::string_view text) { return fmt::format("\\fB{}\\fR", roff(text)); }
std::string italic(std::string_view text) { return fmt::format("\\fI{}\\fR", roff(text)); }

std::string usage_of(const CLI::Option& option) {
  if (option.get_positional()) return italic(option.get_name());
  std::vector<std::string> names;
  for (const std::string& name : option.get_snames()) names.push_back(bold("-" + name));
  for (const std::string& name : option.get_lnames()) names.push_back(bold("--" + name));
  const std::string type = option.get_type_name();
  const std::string value = option.get_items_expected_max() > 0 ? " " + italic(split(type, ':').front()) : "";
  return fmt::format("{}{}", fmt::join(names, ", "), value);
}

std::string option_entries(const CLI::App& command) {
  std::string entries;
  for (const CLI::Option* option : command.get_options()) {
    const bool repeats_help = option == command.get_help_ptr() && command.get_parent() != nullptr;
    if (!repeats_help && !option->get_description().empty())
      entries += fmt::format(".TP\n{}\n{}.\n", usage_of(*option), roff(option->get_description()));
  }
  return entries;
}

std::string command_entry(const CLI::App& command, const std::string& name) {
  std::string entry = ".TP\n" + bold(name);
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional()) entry += " " + usage_of(*option);
  }
  entry += fmt::format("\n{}\n", roff(trim(command.get_description() + ". " + command.get_footer())));
  const std::string options = option_entries(command);
  return options.empty() ? entry : fmt::format("{}.RS\n{}.RE\n", entry, options);
}

}  // namespace

std::string manual_sections(const CLI::App& app) {
  std::string sections = fmt::format(".SH OPTIONS\n{}.SH COMMANDS\n", option_entries(app));
  for (const CLI::App* command : app.get_subcommands({})) {
    sections += command_entry(*command, command->get_name());
    for (const CLI::App* action : command->get_subcommands({}))
      sections += command_entry(*action, command->get_name() + " " + action->get_name());
  }
  return sections;
}

}  // namespace automata
