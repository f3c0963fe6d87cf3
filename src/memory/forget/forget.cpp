#include "memory/forget/forget.hpp"

#include <algorithm>

#include "launcher/saved_prompt.hpp"
#include "memory/forget/redactor.hpp"
#include "memory/search/terms.hpp"
#include "memory/undoable.hpp"
#include "store/store.hpp"

namespace automata::memory {
namespace {

void add_with_versions(Store& store, Erasure& erasure, const Record& memory) {
  std::vector<std::string> texts;
  for (MemoryVersion& version : store.earlier_versions(memory)) texts.push_back(std::move(version.text));
  erasure.add(memory, std::move(texts));
}

// One that differs only in case, width or punctuation is the same fact.
void classify_other_facts(Store& store, Forgotten& forgotten) {
  Erasure& erasure = forgotten.erasure;
  std::set<std::string> erased_terms;
  for (const Record& memory : erasure.erased) {
    if (memory.kind == Kind::fact) erased_terms.insert(index_terms(memory.text).text);
  }
  erased_terms.erase("");
  const Redactor redactor(erasure, {}, "");
  for (const Record& fact : store.select("WHERE kind = 'fact'")) {
    if (erasure.carriers.contains(fact.id)) continue;
    if (erased_terms.contains(index_terms(fact.text).text)) {
      add_with_versions(store, erasure, fact);
    } else if (redactor.is_stated_in(fact.text)) {
      forgotten.similar.push_back(fact.id);
    } else {
      const Words words = content_words(fold_for_search(fact.text));
      erasure.kept_words.insert(words.begin(), words.end());
    }
  }
}

void replace_texts(Store& store, const std::map<std::int64_t, std::string>& texts) {
  for (const auto& [row, text] : texts) {
    const std::optional<Record> memory = store.at(row);
    if (!memory) continue;  // A summary was removed with its turn.
    if (content_words(fold_for_search(text)).empty()) {
      store.remove(*memory);
    } else {
      store.overwrite(*memory, text);
    }
  }
}

}  // namespace

// The conversations come first, so that after a failure or a kill the memory is still there to erase again.
Forgotten forget(Store& store, const std::vector<std::string>& ids) {
  Forgotten forgotten;
  Erasure& erasure = forgotten.erasure;
  Database conversations = open_store();
  store.database().transaction([&] {
    for (const std::string& id : ids) {
      revive_undone(store, conversations, id);
      add_with_versions(store, erasure, store.get(id));
    }
    classify_other_facts(store, forgotten);
    const std::map<std::int64_t, std::string> texts = find_repeats(store, conversations, erasure);
    forgotten.repeats = texts.size();
    erase_from_change_log(store, conversations, erasure);
    forgotten.next_entry = redact_conversations(conversations, erasure);
    for (const Record& memory : erasure.erased) store.remove(memory);
    replace_texts(store, texts);
  });
  // Another process may have recalled it meanwhile.
  redact_conversations(conversations, erasure, forgotten.next_entry);
  delete_saved_prompts();
  store.scrub();
  return forgotten;
}

void forget_turns_of(Store& store, const std::string& conversation) {
  store.database().transaction([&] {
    Erasure erasure;
    for (const char* kind : {"WHERE kind = 'summary'", "WHERE kind = 'turn'"}) {  // Each has its index.
      for (const Record& memory : store.select(std::string(kind) + " AND conversation = ?", conversation)) {
        erasure.add_carrier(memory, Contact::in_view);
        store.remove(memory);
      }
    }
    store.database().execute("DELETE FROM recorded_turns WHERE conversation = ?", conversation);
    store.database().execute("DELETE FROM contacts WHERE conversation = ?", conversation);
    if (erasure.carriers.empty()) return;
    Database conversations = open_store();
    erase_from_change_log(store, conversations, erasure);
    redact_conversations(conversations, erasure);
  });
  store.scrub();
}

}  // namespace automata::memory
