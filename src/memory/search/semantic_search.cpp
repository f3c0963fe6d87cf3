#include "memory/search/semantic_search.hpp"

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata::memory {
namespace {

std::vector<std::string_view> unrelated_sentences() {
  return split(prompt_text("memory.unrelated_sentences"), '\n');
}

}  // namespace

SemanticSearch::SemanticSearch(Store& store, const Settings& settings, MemoryOptions options)
    : store_(store) {
  if (!options.on_event) options.on_event = [](const Event&) {};
  notify_ = options.on_event;
  if (!settings.memory.embedding_url.empty() || !settings.memory.embedding_model.empty())
    embedder_.emplace(settings, std::move(options));
}

template <class Work>
bool SemanticSearch::attempt(const Work& work) {
  constexpr Seconds kRetryAfter{60};
  if (!embedder_ || (since_error_ && since_error_->elapsed() < kRetryAfter)) return false;
  try {
    work();
    since_error_.reset();
    is_available_ = true;
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    is_available_ = false;
    if (!std::exchange(since_error_, Stopwatch())) {
      notify_(event::Notice{event::Notice::Level::warning, "Memory is searched by words alone for now. " +
                                                               escape_invalid_utf8(error.what())});
    }
  }
  return is_available_;
}

// Each request carries a fixed sentence, since the model behind a URL or a name can change at any time.
std::vector<Vector> SemanticSearch::embed(std::vector<std::string> texts, const std::stop_token& stop) {
  texts.push_back(embedder_->as_passage(unrelated_sentences().front()));
  std::vector<Vector> vectors = embedder_->embed(texts, stop);
  fingerprint_ = std::move(vectors.back());
  vectors.pop_back();
  if (!has_vectors_of(store_.database(), fingerprint_)) adopt(stop);
  return vectors;
}

void SemanticSearch::adopt(const std::stop_token& stop) {
  std::vector<std::string> texts;
  for (const std::string_view sentence : unrelated_sentences())
    texts.emplace_back(embedder_->as_passage(sentence));
  const std::vector<Vector> vectors = embedder_->embed(texts, stop);
  EmbeddingModel model{fingerprint_};
  for (std::size_t at = 0; at < vectors.size(); ++at)
    model.floor +=
        cosine(vectors[at], vectors[(at + 1) % vectors.size()]) / static_cast<double>(vectors.size());
  Database& database = store_.database();
  database.transaction([&] {
    if (!has_vectors_of(database, fingerprint_)) adopt_model(database, model);
  });
}

// For a text that is too long for the model. Empty if the server rejects every prefix of it.
Vector SemanticSearch::embed_by_halves(std::string_view text, bool is_query, const std::stop_token& stop) {
  for (const std::size_t bytes : {1000, 500, 250, 125}) {
    const std::string_view head = utf8_head(text, bytes);
    try {
      return embed({is_query ? embedder_->as_query(head) : embedder_->as_passage(head)}, stop).front();
    } catch (const TextsRejected&) {
      if (head.size() <= bytes / 8) break;
    }
  }
  embed({}, stop);  // Throws if the server rejects everything.
  return {};
}

Vector SemanticSearch::embed_query(std::string_view query, const std::stop_token& stop) {
  Vector vector;
  if (!trim(query).empty()) attempt([&] { vector = embed_by_halves(trim(query), /*is_query=*/true, stop); });
  return vector;
}

// Of one kind, so that short facts do not wait for long turns.
std::vector<Record> SemanticSearch::next_without_vectors() {
  constexpr int kMaxTexts = 16;
  constexpr std::size_t kEnoughBytes = 600;  // A small CPU reads a step in well under a second.
  std::vector<Record> batch;
  std::size_t bytes = 0;
  for (const std::int64_t row : pending_vectors(store_.database(), kMaxTexts)) {
    std::optional<Record> memory = store_.at(row);
    if (!memory) continue;
    if (bytes >= kEnoughBytes || (only_facts_ && memory->kind != Kind::fact) ||
        (!batch.empty() && memory->kind != batch.front().kind))
      break;
    bytes += memory->text.size();
    batch.push_back(*std::move(memory));
  }
  return batch;
}

std::vector<Vector> SemanticSearch::vectors_of(const std::vector<Record>& batch,
                                               const std::stop_token& stop) {
  std::vector<std::string> texts;
  texts.reserve(batch.size() + 1);
  for (const Record& memory : batch) texts.push_back(embedder_->as_passage(memory.text));
  try {
    return embed(std::move(texts), stop);
  } catch (const TextsRejected&) {
    std::vector<Vector> vectors;
    vectors.reserve(batch.size());
    for (const Record& memory : batch)
      vectors.push_back(embed_by_halves(memory.text, /*is_query=*/false, stop));
    return vectors;
  } catch (const EmbedderTimeout&) {
    if (!is_available_ || batch.front().kind == Kind::fact) throw;
    only_facts_ = true;  // It was quick enough for a query, so searches can go on.
    notify_(event::Notice{
        .text = "The embedding server is slow, so turns get their vectors when memory is next summarised."});
    return {};
  }
}

bool SemanticSearch::step(const std::stop_token& stop) {
  if (!embedder_) return false;
  const std::vector<Record> batch = next_without_vectors();
  if (batch.empty()) return false;
  return attempt([&] {
    const std::vector<Vector> vectors = vectors_of(batch, stop);
    Database& database = store_.database();
    database.transaction([&] {
      if (!has_vectors_of(database, fingerprint_))
        throw Error("Another process uses this memory with another embedding model.");
      for (std::size_t at = 0; at < vectors.size(); ++at) {
        const std::optional<Record> now = store_.at(batch[at].row);  // It may have been edited or forgotten.
        if (now && now->text == batch[at].text) put_vector(database, *now, vectors[at]);
      }
    });
  });
}

bool SemanticSearch::catch_up(Seconds limit, const std::stop_token& stop) {
  for (const Stopwatch working; step(stop);) {
    if (working.elapsed() >= limit) return !next_without_vectors().empty();
  }
  return false;
}

}  // namespace automata::memory
