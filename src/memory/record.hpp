#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "agent/loop/taint.hpp"
#include "automata/json.hpp"

namespace automata::memory {

/// The indexes store these numbers. Where work must be cut short, the higher kinds come first.
enum class Kind { turn = 0, summary = 1, fact = 2 };

inline constexpr std::size_t kMostTextBytes = std::size_t{64} << 10;

// The speakers of the turns that we record.
inline constexpr std::string_view kPerson = "user";
inline constexpr std::string_view kAssistant = "assistant";

struct Memory {
  std::int64_t row = 0;  ///< Ours, and never used twice.
  std::string id;        ///< What people and the model call it.
  Kind kind = Kind::fact;
  std::string text;
  std::int64_t time = 0;  ///< In milliseconds since 1970.
  std::string speaker;
  std::string conversation;
  std::int64_t turn = 0;  ///< The conversation's entry that began its turn, or a summary's first; else 0.
  Taint source = Taint::none;
  bool pinned = false;
  std::string refs;  ///< Of a turn, from encode_refs(). Empty if it was imported, or by an older version.
};

// As stored, and in files and the API.
std::string_view kind_name(Kind kind);
std::string_view source_name(Taint source);
std::optional<Kind> kind_named(std::string_view name);
std::optional<Taint> source_named(std::string_view name);

/// As kind_named, for a flag or a parameter: empty for "", and a UsageError for an unknown name.
std::optional<Kind> kind_asked_for(std::string_view name);

/// Throws UsageError unless the text can be stored.
void check_text(std::string_view text);

/// Short, and only for finding the memories that may have this text.
std::string digest_of(std::string_view text);

/// In whole seconds, as memories are dated.
std::int64_t memory_time_now();

/// `format` is strftime's.
std::string time_text(const std::string& format, std::int64_t time, const std::string& zone);

/// As in an exported file.
Json as_json(const Memory& memory, const std::string& zone);

}  // namespace automata::memory
