#include "memory/record.hpp"

#include "automata/error.hpp"
#include "base/digest.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/clock.hpp"
#include "store/store.hpp"

namespace automata::memory {

std::string_view kind_name(Kind kind) {
  return kind == Kind::fact ? "fact" : kind == Kind::summary ? "summary" : "turn";
}

std::string_view source_name(Taint source) {
  return source == Taint::none ? "person" : source == Taint::documents ? "documents" : "web";
}

std::optional<Kind> kind_named(std::string_view name) {
  for (const Kind kind : {Kind::fact, Kind::summary, Kind::turn}) {
    if (kind_name(kind) == name) return kind;
  }
  return std::nullopt;
}

std::optional<Taint> source_named(std::string_view name) {
  for (const Taint source : {Taint::none, Taint::documents, Taint::web}) {
    if (source_name(source) == name) return source;
  }
  return std::nullopt;
}

std::optional<Kind> kind_asked_for(std::string_view name) {
  const std::optional<Kind> kind = kind_named(name);
  if (!kind && !name.empty()) throw UsageError("The kind must be fact, turn or summary.");
  return kind;
}

void check_text(std::string_view text) {
  if (text.size() > kMostTextBytes)
    throw UsageError("The text is over the limit of 64 KiB for one memory. Split it into several.");
  if (!is_utf8(text)) throw UsageError("The text is not UTF-8. Check the encoding that it was typed in.");
  if (trim(fold_width(text)).empty()) throw UsageError("The text is empty. Give what is to be remembered.");
}

std::string digest_of(std::string_view text) { return sha256(text).substr(0, 12); }

std::int64_t memory_time_now() { return store_time_now() / 1000 * 1000; }

std::string time_text(const std::string& format, std::int64_t time, const std::string& zone) {
  return format_time(format, std::chrono::system_clock::time_point(std::chrono::milliseconds(time)), zone);
}

Json as_json(const Memory& memory, const std::string& zone) {
  return {{"id", memory.id},
          {"text", memory.text},
          {"time", time_text("%Y-%m-%dT%H:%M:%E*S%Ez", memory.time, zone)},
          {"kind", kind_name(memory.kind)},
          {"speaker", memory.speaker},
          {"conversation", memory.conversation},
          {"pinned", memory.pinned},
          {"source", source_name(memory.source)}};
}

}  // namespace automata::memory
