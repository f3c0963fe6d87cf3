#include "memory/record.hpp"
#include "base/crypto.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/clock.hpp"
#include "store/store.hpp"

namespace automata::memory {
namespace {

// As inside a JSON string, so that stored text cannot close its line or its quotes and pass for ours.
std::string escaped(std::string_view text) {
  const std::string quoted = dump(Json(text));
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

Memory to_memory(const Record& record) {
  return {record.id,      record.kind,         record.text,   from_store_time(record.time),
          record.speaker, record.conversation, record.pinned, record.source};
}

std::optional<Taint> parse_source(std::string_view name) {
  for (const Taint source : {Taint::none, Taint::documents, Taint::web}) {
    if (name_of(source) == name) return source;
  }
  return std::nullopt;
}

void check_text(std::string_view text) {
  if (text.size() > kMaxTextBytes)
    throw UsageError("The text is over the limit of 64 KiB for one memory. Split it into several.");
  if (!is_utf8(text)) throw UsageError("The text is not UTF-8. Check the encoding that it was typed in.");
  if (trim(fold_width(text)).empty()) throw UsageError("The text is empty. Give what is to be remembered.");
}

std::string digest_of(std::string_view text) { return sha256(text).substr(0, 12); }

std::int64_t memory_time(std::chrono::system_clock::time_point time) {
  return to_store_time(time) / 1000 * 1000;
}

std::string label_of(const Record& memory, const std::string& zone) {
  const bool has_speaker = memory.kind == Kind::turn && !memory.speaker.empty();
  std::string label = fmt::format(
      "[{}] {} {}", escaped(memory.id), format_time("%a %Y-%m-%d", from_store_time(memory.time), zone),
      has_speaker ? prompt("memory.said_by", fmt::arg("speaker", escaped(memory.speaker)))
                  : std::string(name_of(memory.kind)));
  if (memory.source != Taint::none)
    label.append(" ").append(prompt_text(fmt::format("memory.source.{}", name_of(memory.source))));
  return label;
}

std::string line_of(const Record& memory, const std::string& zone, const std::vector<QueryTerm>& terms,
                    std::size_t bytes) {
  return fmt::format("{}: \"{}\"", label_of(memory, zone), escaped(excerpt(memory.text, terms, bytes)));
}

}  // namespace automata::memory
