#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "automata/error.hpp"
#include "automata/settings.hpp"
#include "automata/tool.hpp"

// Long-term memory, as docs/memory.md describes it.
namespace automata {

struct Memory {
  /// The store holds these numbers.
  enum class Kind { turn = 0, summary = 1, fact = 2 };

  std::string id;
  Kind kind = Kind::fact;
  std::string text;
  std::chrono::system_clock::time_point time;
  std::string speaker;         ///< Of a turn: "user", "assistant", or an imported name.
  std::string conversation;    ///< Of a turn or a summary.
  bool pinned = false;         ///< Shown to the model in every conversation.
  Taint source = Taint::none;  ///< The least trusted text that its writer had read.
};

std::string_view name_of(Memory::Kind kind);
/// "person", "documents" or "web".
std::string_view name_of(Taint source);

/// Empty for "". Throws UsageError for any other unknown name.
std::optional<Memory::Kind> parse_memory_kind(std::string_view name);

/// As the HTTP API gives it, with the time in the settings' zone.
Json to_json(const Memory& memory, const Settings& settings);

/// About `bytes` of its text, from where most of the query's words are.
std::string excerpt(const Memory& memory, std::string_view query, std::size_t bytes);

struct MemoryQuery {
  std::string text;
  std::optional<Memory::Kind> kind;
  std::size_t limit = 10;
  std::size_t offset = 0;
  bool only_relevant = false;  ///< Only matches good enough to be recalled unasked.
};

struct MemoryChange {
  std::optional<std::string> text;
  std::optional<bool> pinned;
};

struct MemoryVersion {
  std::string text;
  std::chrono::system_clock::time_point replaced;
};

struct ForgetReport {
  std::size_t repeats = 0;           ///< How many turns and summaries it was cut from.
  std::vector<std::string> similar;  ///< The ids of facts that seem to say the same, and were kept.
};

struct ImportReport {
  std::size_t added = 0;
  std::size_t known = 0;     ///< Skipped, since the store has them.
  std::size_t renamed = 0;   ///< Added under a new id, since theirs was taken.
  std::size_t unpinned = 0;  ///< Added without their pin, since no more can be pinned.
};

inline constexpr std::size_t kMaxImportBytes = std::size_t{256} << 20;

/// How the embedding server is used, if the settings name one.
struct MemoryOptions {
  Listener on_event;  ///< Gets warnings, and the progress of a download.
  Approver approve;   ///< Asked before a download.
  /// For one request. A server that we start has three times as long to load.
  std::chrono::duration<double> timeout{2};
  std::chrono::duration<double> catch_up{0.2};  ///< How long a search first spends on embed_pending().
  bool may_start = true;                        ///< False never starts a server, even with `auto_start`.
};

/// The store that `[memory]` names, whether or not memory is enabled. One object is for one thread at a time;
/// any number of objects and processes may share the file. An unknown id throws NotFound, and text that is
/// empty, too long or not UTF-8 throws UsageError.
class MemoryStore {
 public:
  /// Creates the file if it is missing.
  explicit MemoryStore(Settings settings, MemoryOptions options = {});
  MemoryStore(MemoryStore&&) noexcept;
  MemoryStore& operator=(MemoryStore&&) noexcept;
  ~MemoryStore();

  /// Saves a fact, or returns the one that already has this text.
  Memory add(std::string_view text, bool pinned = false);
  Memory get(std::string_view id);
  /// A replaced text is kept as an earlier version.
  Memory change(std::string_view id, const MemoryChange& change);
  /// The oldest first.
  std::vector<MemoryVersion> earlier_versions(std::string_view id);

  /// The best matches first, by words, and by meaning while the embedding server answers.
  /// With a blank query: the pinned memories, and then the latest.
  std::vector<Memory> search(const MemoryQuery& query = {}, const std::stop_token& stop = {});

  /// Erases all of them or none, and cuts them from every turn, summary and conversation that repeats them.
  ForgetReport forget(const std::vector<std::string>& ids);

  /// Imports all of the JSON lines or none. An error names `file_name` and the line.
  ImportReport import_lines(std::string_view lines, const std::string& file_name,
                            const std::stop_token& stop = {});
  /// Passes all memories to `write` as JSON lines, the oldest first, many whole lines at a time.
  void export_lines(const std::function<void(std::string_view)>& write);

  /// Embeds new and changed memories for about that long. True if time ran out before all were done.
  bool embed_pending(std::chrono::duration<double> limit, const std::stop_token& stop = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Summarises the turns that no summary covers, and returns the number of new summaries. Each is stored when
/// it is done, and never twice. The model is used only if there is work, and a user's turn goes first.
/// Given a `conversation`, it does only that one and skips the store's upkeep. With memory off it does
/// nothing.
int summarize_into_memory(const Settings& settings, const Listener& on_event, const std::stop_token& stop,
                          const std::string& conversation = "");

/// Whether the store holds anything. A missing file is not created.
bool has_memories(const Settings& settings);

}  // namespace automata
