#include "memory/wording.hpp"

#include "base/json.hpp"
#include "base/prompts.hpp"

namespace automata::memory {
namespace {

// As inside a JSON string, so that no stored text can end its line or its quotes and pass for ours.
std::string escaped(std::string_view text) {
  const std::string quoted = dump(Json(text));
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

std::string label_of(const Memory& memory, const std::string& zone) {
  const bool has_speaker = memory.kind == Kind::turn && !memory.speaker.empty();
  std::string label =
      fmt::format("[{}] {} {}", escaped(memory.id), time_text("%a %Y-%m-%d", memory.time, zone),
                  has_speaker ? prompt("memory.said_by", fmt::arg("speaker", escaped(memory.speaker)))
                              : std::string(kind_name(memory.kind)));
  if (memory.source != Taint::none)
    label.append(" ").append(prompt_text(fmt::format("memory.source.{}", source_name(memory.source))));
  return label;
}

std::string line_of(const Memory& memory, const std::string& zone, const std::vector<QueryTerm>& terms,
                    std::size_t bytes) {
  return fmt::format("{}: \"{}\"", label_of(memory, zone), escaped(excerpt(memory.text, terms, bytes)));
}

}  // namespace automata::memory
