#include <fmt/format.h>
#include <algorithm>
#include <set>
#include "automata/memory.hpp"
#include "base/crypto.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "config/files.hpp"
#include "launcher/model_connection.hpp"
#include "memory/search/search.hpp"
#include "model/client/priority_lock.hpp"
#include "model/model_stack.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "store/store.hpp"

namespace automata::memory {
namespace {

/// Turns of one conversation that follow each other without a long pause, for one summary.
struct SummaryBatch {
  std::vector<Record> turns;
  std::string transcript;
};

// A long turn usually has its point at the start or at the end.
std::string transcript_line(const Record& turn, std::size_t bytes) {
  const std::string text =
      turn.text.size() <= bytes
          ? turn.text
          : fmt::format("{} … {}", utf8_head(turn.text, bytes * 2 / 3), utf8_tail(turn.text, bytes / 3));
  return replace_all(turn.speaker.empty() ? text : turn.speaker + ": " + text, "\n", " ") + "\n";
}

std::int64_t first_without_summary(Store& store, const std::string& conversation,
                                   const std::set<std::int64_t>& skipped) {
  Rows rows = store.database().query(
      "SELECT row FROM memories WHERE kind = 'turn' AND summary = 0 AND ? IN ('', conversation) ORDER BY row",
      conversation);
  while (rows.next()) {
    if (!skipped.contains(rows.integer(0))) return rows.integer(0);
  }
  return 0;
}

// Begins at the first turn that has no summary and is not skipped. An empty `conversation` stands for any.
SummaryBatch next_batch(Store& store, const std::string& conversation, int max_tokens,
                        const std::set<std::int64_t>& skipped) {
  constexpr std::int64_t kLongPause = std::int64_t{6} * 3600 * 1000;  // A summary has one date.
  const std::optional<Record> first = store.at(first_without_summary(store, conversation, skipped));
  SummaryBatch batch;
  if (!first) return batch;
  const std::size_t turn_bytes = std::min(max_tokens, 1500);
  for (Record& turn :
       store.select("INDEXED BY turns_by_conversation WHERE kind = 'turn' AND conversation = ? AND "
                    "row >= ? AND summary = 0 ORDER BY row LIMIT 60",
                    first->conversation, first->row)) {
    const std::string line = transcript_line(turn, turn_bytes);
    max_tokens -= estimate_tokens(line);
    if (!batch.turns.empty() &&
        (max_tokens < 0 || std::abs(turn.time - batch.turns.back().time) > kLongPause))
      break;
    batch.transcript += line;
    batch.turns.push_back(std::move(turn));
  }
  return batch;
}

Request summary_request(const SummaryBatch& batch, const std::string& zone) {
  // Chinese has no kana, and English with a Japanese name in it has few.
  const bool is_japanese = count_kana(batch.transcript) * 10 >= count_characters(batch.transcript);
  const std::string language = is_japanese ? "_ja" : "";
  const std::string question =
      prompt("memory.summary_question" + language, fmt::arg("transcript", batch.transcript),
             fmt::arg("date", format_time("%a %Y-%m-%d", from_store_time(batch.turns.back().time), zone)));
  return {.system = prompt("memory.summary_system" + language),
          .messages = {{.text = question}},
          .allow_calls = false,
          .max_tokens = language.empty() ? 256 : 400};
}

// False if one of the turns has since been summarised, edited or forgotten.
bool is_current(Store& store, const SummaryBatch& batch) {
  return std::ranges::all_of(batch.turns, [&](const Record& turn) {
    return number_from(store.database(), "SELECT 1 FROM memories WHERE row = ? AND summary = 0 AND text = ?",
                       turn.row, turn.text) != 0;
  });
}

bool store_summary(Store& store, const SummaryBatch& batch, std::string_view text) {
  Database& database = store.database();
  bool is_stored = false;
  database.transaction([&] {
    is_stored = is_current(store, batch);
    if (!is_stored) return;
    const Record summary =
        store.insert({.kind = Kind::summary,
                      .text = std::string(utf8_head(text, kMaxTextBytes)),
                      .time = batch.turns.back().time,
                      .conversation = batch.turns.front().conversation,
                      .turn = batch.turns.front().turn,
                      .source = std::ranges::max(batch.turns, {}, &Record::source).source});
    for (const Record& turn : batch.turns)
      database.execute("UPDATE memories SET summary = ? WHERE row = ?", summary.row, turn.row);
  });
  return is_stored;
}

// This only saves duplicate work. store_summary() is what prevents a duplicate summary.
Fd wait_for_summary_lock(const Settings& settings, const Listener& notify, const std::stop_token& stop) {
  const fs::path file = private_directory(private_directory(data_directory()) / "open") /
                        ("summary." + sha256(memory_store_path(settings.memory).string()).substr(0, 16));
  if (Fd lock = try_lock(file)) return lock;
  notify(event::Notice{.text = "Waiting for another local-automata, which is summarising."});
  return wait_for_lock(file, stop);
}

class Summarizer {
 public:
  Summarizer(Store& store, const Settings& settings, const Listener& notify, const std::stop_token& stop)
      : store_(store),
        settings_(settings),
        notify_(notify),
        stop_(stop),
        connection_(connect_to_model(settings, notify, {}, stop)),
        model_(settings, std::move(connection_.client), /*has_tools=*/false, notify, /*gives_way=*/true) {
    if (model_.server().window > 0) batch_tokens_ = std::min(batch_tokens_, model_.server().window / 3);
  }

  int run(const std::string& conversation) {
    constexpr int kMaxFailuresInARow = 3;
    int stored = 0;
    int failed = 0;
    int failed_in_a_row = 0;
    std::set<std::int64_t> skipped;  // So that one failed batch does not block the rest.
    while (failed_in_a_row < kMaxFailuresInARow) {
      const SummaryBatch batch = next_batch(store_, conversation, batch_tokens_, skipped);
      if (batch.turns.empty()) break;
      const std::optional<std::string> text = ask(batch);
      if (!text) continue;
      failed_in_a_row = text->empty() ? failed_in_a_row + 1 : 0;
      if (text->empty()) {
        ++failed;
        for (const Record& turn : batch.turns) skipped.insert(turn.row);
      } else if (store_summary(store_, batch, *text)) {
        ++stored;
      }
    }
    if (failed == 0) return stored;
    throw Error(
        fmt::format("The model gave no usable summary for {} of {} batches. Their turns stay searchable, and "
                    "are tried again next time. If this goes on, use another model.",
                    failed, failed + stored));
  }

 private:
  // Empty text if the reply is not a summary; nullopt if the batch must be rebuilt.
  std::optional<std::string> ask(const SummaryBatch& batch) {
    constexpr int kMinTokens = 300;
    const auto notices_only = [&](const Event& emitted) {
      if (std::holds_alternative<event::Notice>(emitted)) notify_(emitted);
    };
    try {
      Request request = summary_request(batch, settings_.timezone);
      request.is_outdated = [&] { return !is_current(store_, batch); };
      const Reply reply = model_.complete(request, notices_only, stop_);
      if (request.is_outdated()) return std::nullopt;
      const std::string text = escape_invalid_utf8(trim(reply.message.text));
      const bool is_usable = reply.stop == Reply::Stop::finished || reply.stop == Reply::Stop::length;
      return is_usable && index_terms(text).count > 0 ? text : "";
    } catch (const ContextOverflow&) {
      batch_tokens_ /= 2;
      if (batch_tokens_ < kMinTokens) throw;
      return std::nullopt;
    }
  }

  Store& store_;
  const Settings& settings_;
  const Listener& notify_;
  const std::stop_token& stop_;
  ModelConnection connection_;
  ModelStack model_;
  int batch_tokens_ = 2000;  // A small model cannot follow more, whatever its window.
};

// The embedding model usually shares the CPU with the chat model, so each step yields to the user too.
void finish_vectors(SemanticSearch& semantic_search, const Settings& settings, const Listener& notify,
                    const std::stop_token& stop) {
  bool has_more = !settings.memory.embedding_url.empty() || !settings.memory.embedding_model.empty();
  const Model step = giving_way(
      [&](const Request&, const Listener&, const std::stop_token& until) {
        has_more = semantic_search.step(until);
        return Reply();
      },
      settings.base_url);
  while (has_more) step({}, notify, stop);
}

}  // namespace
}  // namespace automata::memory

namespace automata {

int summarize_into_memory(const Settings& settings, const Listener& on_event, const std::stop_token& stop,
                          const std::string& conversation) {
  if (!settings.memory.enabled) return 0;
  const Listener notify = on_event ? on_event : [](const Event&) {};
  const Fd lock = memory::wait_for_summary_lock(settings, notify, stop);
  memory::OpenMemory opened(settings, {.on_event = notify, .timeout = Seconds(30)});
  if (conversation.empty()) {  // These need no chat model, so they come before what may fail without one.
    opened.store.scrub();
    memory::finish_vectors(opened.semantic_search, settings, notify, stop);
  }
  if (memory::next_batch(opened.store, conversation, 1, {}).turns.empty()) return 0;
  const int batches = memory::Summarizer(opened.store, settings, notify, stop).run(conversation);
  if (conversation.empty()) memory::finish_vectors(opened.semantic_search, settings, notify, stop);
  return batches;
}

}  // namespace automata
