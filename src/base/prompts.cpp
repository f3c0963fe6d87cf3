#include "base/prompts.hpp"

#include <stdexcept>

#include "base/text.hpp"

namespace automata {

std::string_view prompt_text(std::string_view name) {
  const std::string heading = fmt::format("\n=== {}\n", name);
  const std::size_t at = all_prompts().find(heading);
  if (at == std::string_view::npos) throw std::logic_error(fmt::format("No prompt is named {}.", name));
  const std::string_view rest = all_prompts().substr(at + heading.size());
  return trim_end(rest.substr(0, rest.find("\n=== ")));
}

}  // namespace automata
