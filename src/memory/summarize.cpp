#include "memory/summarize.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "config/memory_files.hpp"
#include "launcher/connection.hpp"
#include "memory/open_memory.hpp"
#include "memory/summary_batch.hpp"
#include "model/client/priority_lock.hpp"
#include "model/model_stack.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata::memory {
namespace {

// This spares the model the work; that no summary is stored twice rests on store_summary.
Fd wait_for_summary_lock(const Settings& settings, const Listener& notify, const std::stop_token& stop) {
  const fs::path file = private_directory(private_directory(data_directory()) / "open") /
                        ("summary." + sha256(memory_store_path(settings.memory).string()).substr(0, 16));
  if (Fd lock = try_lock(file)) return lock;
  notify(event::Notice{.text = "Waiting for another local-automata, which is summarising."});
  return wait_for_lock(file, stop);
}

class Summariser {
 public:
  Summariser(Store& store, const Settings& settings, const Listener& notify, const std::stop_token& stop)
      : store_(store),
        settings_(settings),
        notify_(notify),
        stop_(stop),
        connection_(connect_to_model(settings, notify, {}, stop)),
        model_(settings, std::move(connection_.client), /*has_tools=*/false, notify, /*gives_way=*/true) {
    if (model_.server().window > 0) batch_tokens_ = std::min(batch_tokens_, model_.server().window / 3);
  }

  int run(const std::string& conversation) {
    constexpr int kMostRefusals = 3;
    int stored = 0;
    int refused = 0;
    int refused_in_a_row = 0;
    std::set<std::int64_t> passed;  // So that one batch that the model fails at does not block all after it.
    while (refused_in_a_row < kMostRefusals) {
      const SummaryBatch batch = next_batch(store_, conversation, batch_tokens_, passed);
      if (batch.turns.empty()) break;
      const std::optional<std::string> text = ask(batch);
      if (!text) continue;
      refused_in_a_row = text->empty() ? refused_in_a_row + 1 : 0;
      if (text->empty()) {
        ++refused;
        for (const Memory& turn : batch.turns) passed.insert(turn.row);
      } else if (store_summary(store_, batch, *text)) {
        ++stored;
      }
    }
    if (refused == 0) return stored;
    throw Error(
        fmt::format("The model gave no usable summary for {} of {} batches. Their turns stay searchable, and "
                    "are tried again next time. If this goes on, use another model.",
                    refused, refused + stored));
  }

 private:
  // Empty if the reply is no summary, and none if the batch is to be made anew.
  std::optional<std::string> ask(const SummaryBatch& batch) {
    constexpr int kLeastTokens = 300;
    const auto notices_only = [&](const Event& happened) {
      if (std::holds_alternative<event::Notice>(happened)) notify_(happened);
    };
    try {
      Request request = summary_request(batch, settings_.timezone);
      request.is_outdated = [&] { return !is_current(store_, batch); };
      const Reply reply = model_.complete(request, notices_only, stop_);
      if (request.is_outdated()) return std::nullopt;
      const std::string text = escape_invalid_utf8(trim(reply.message.text));
      const bool is_sound = reply.stop == Reply::Stop::finished || reply.stop == Reply::Stop::length;
      return is_sound && index_terms(text).count > 0 ? text : "";
    } catch (const ContextOverflow&) {
      batch_tokens_ /= 2;
      if (batch_tokens_ < kLeastTokens) throw;
      return std::nullopt;
    }
  }

  Store& store_;
  const Settings& settings_;
  const Listener& notify_;
  const std::stop_token& stop_;
  Connection connection_;
  ModelStack model_;
  int batch_tokens_ = 2000;  // A small model loses the thread of more, whatever its window.
};

// The embedding model mostly shares its CPU with the person's, so each step gives way too.
void finish_vectors(SemanticSearch& meanings, const Settings& settings, const Listener& notify,
                    const std::stop_token& stop) {
  bool has_more = !settings.memory.embedding_url.empty() || !settings.memory.embedding_model.empty();
  const Model step = giving_way(
      [&](const Request&, const Listener&, const std::stop_token& until) {
        has_more = meanings.step(until);
        return Reply();
      },
      settings.base_url);
  while (has_more) step({}, notify, stop);
}

}  // namespace
}  // namespace automata::memory

namespace automata {

bool has_memories(const Settings& settings) {
  return fs::exists(memory_store_path(settings.memory)) &&
         !memory::Store(settings).list(std::nullopt, 1, 0).empty();
}

int summarize_into_memory(const Settings& settings, const Listener& notify, const std::stop_token& stop,
                          const std::string& conversation) {
  if (!settings.memory.enabled) return 0;
  const Listener tell = notify ? notify : [](const Event&) {};
  const Fd lock = memory::wait_for_summary_lock(settings, tell, stop);
  memory::OpenMemory opened(settings, {.notify = tell, .patience = Seconds(30)});
  if (conversation.empty()) {  // These need no chat model, so they come before what may fail for want of one.
    opened.store.scrub();
    memory::finish_vectors(opened.meanings, settings, tell, stop);
  }
  if (memory::next_batch(opened.store, conversation, 1, {}).turns.empty()) return 0;
  const int batches = memory::Summariser(opened.store, settings, tell, stop).run(conversation);
  if (conversation.empty()) memory::finish_vectors(opened.meanings, settings, tell, stop);
  return batches;
}

}  // namespace automata
