#pragma once

#include "automata/memory.hpp"
#include "memory/search/terms.hpp"

namespace automata::memory {

/// Where work must be cut short, the higher kinds come first.
using Kind = Memory::Kind;

inline constexpr std::size_t kMaxTextBytes = std::size_t{64} << 10;

// The speakers of the turns that we record.
inline constexpr std::string_view kUser = "user";
inline constexpr std::string_view kAssistant = "assistant";

/// A row of the store: a Memory, with what only the store needs.
struct Record {
  std::int64_t row = 0;  ///< Never reused.
  std::string id;
  Kind kind = Kind::fact;
  std::string text;
  std::int64_t time = 0;  ///< In milliseconds since 1970.
  std::string speaker;
  std::string conversation;
  std::int64_t turn = 0;  ///< The conversation's entry that began its turn, or a summary's first; else 0.
  Taint source = Taint::none;
  bool pinned = false;
  std::string refs;  ///< Of a turn, from encode_refs(). Empty if imported, or recorded by an older version.
};

Memory to_memory(const Record& record);

std::optional<Taint> parse_source(std::string_view name);

/// Throws UsageError unless the text can be stored.
void check_text(std::string_view text);

/// Short, and only for finding the memories that may have this text.
std::string digest_of(std::string_view text);

/// Rounded down to whole seconds, as memories are dated.
std::int64_t memory_time(std::chrono::system_clock::time_point time = std::chrono::system_clock::now());

/// For the model: the id, the date, the speaker, and any source other than the user.
std::string label_of(const Record& memory, const std::string& zone);

/// One line: the label, and then in quotes about `bytes` of the text, chosen by the terms.
std::string line_of(const Record& memory, const std::string& zone, const std::vector<QueryTerm>& terms,
                    std::size_t bytes);

}  // namespace automata::memory
