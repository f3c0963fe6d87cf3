#include "memory/agent_memory.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "config/names.hpp"
#include "memory/forget/redact_conversations.hpp"
#include "memory/memory_preface.hpp"
#include "memory/memory_tools.hpp"
#include "memory/turns.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

bool names_memory_tool(const Settings& settings, std::string_view names) {
  return std::ranges::any_of(
      settings.tools, [&](const std::string& name) { return is_among(canonical_tool_name(name), names); });
}

}  // namespace

struct AgentMemory::State {
  explicit State(ToolKit given) : kit(std::move(given)) {}

  memory::OpenMemory& open() {
    if (!opened) opened.emplace(kit.settings, memory::EmbedderOptions{kit.notify, kit.approve});
    return *opened;
  }

  // A conversation can go on without its memory. The person hears of each trouble once.
  template <class Work>
  void despite_trouble(const Work& work) {
    try {
      work();
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      if (std::exchange(last_trouble, error.what()) == error.what()) return;
      kit.notify(event::Notice{event::Notice::Level::warning,
                               "Long-term memory is out of use. " + escape_invalid_utf8(error.what())});
    }
  }

  ToolKit kit;
  std::optional<memory::OpenMemory> opened;
  memory::MemoryCalls calls;
  std::string last_trouble;
};

AgentMemory::AgentMemory(ToolKit kit) {
  if (!kit.settings.memory.enabled && !names_memory_tool(kit.settings, "remember recall update_memory"))
    return;
  if (!kit.notify) kit.notify = [](const Event&) {};
  state_ = std::make_unique<State>(std::move(kit));
}

AgentMemory::~AgentMemory() = default;

std::vector<Tool> AgentMemory::tools() {
  if (!state_) return {};
  const Settings& settings = state_->kit.settings;
  std::vector<Tool> tools =
      memory::memory_tools(state_->kit, std::bind_front(&State::open, state_.get()), state_->calls);
  std::erase_if(tools, [&](const Tool& tool) {
    return !settings.memory.enabled && !names_memory_tool(settings, tool.name);
  });
  return tools;
}

std::string AgentMemory::preface(const Conversation& conversation, const RecallRequest& request,
                                 const std::stop_token& stop) {
  std::string text;
  if (!state_) return text;
  const Settings& settings = state_->kit.settings;
  state_->despite_trouble([&] {
    memory::OpenMemory& opened = state_->open();
    text = memory::profile_preface(opened.store, conversation);
    if (settings.memory.enabled)
      text += memory::recall_preface(opened, conversation, request, settings.timezone, stop);
  });
  return text;
}

void AgentMemory::keep_up_with(Conversation& conversation) {
  if (!state_) return;
  const ToolKit& kit = state_->kit;
  memory::MemoryCalls calls = std::exchange(state_->calls, {});
  state_->despite_trouble([&] {
    for (memory::Forgotten& done : calls.forgotten) {  // The rest of the turn may have repeated it.
      Database store = open_store();
      memory::redact_conversation(store, conversation.info().id, done.erasure, done.next_entry,
                                  memory::Contact::in_view);
    }
    memory::OpenMemory& opened = state_->open();
    if (kit.settings.memory.enabled && !kit.is_background && !conversation.info().id.empty())
      memory::record_turns(opened.store, conversation, kit.settings, {std::move(calls.refs)});
    // Nobody can interrupt this, so it neither starts a server nor tries one that is in doubt.
    if (opened.meanings.is_in_touch()) opened.meanings.catch_up(Seconds(0.2), {});
    opened.store.database().execute("PRAGMA shrink_memory");
  });
}

void record_conversation(const Settings& settings, Conversation& conversation) {
  memory::Store store(settings);
  memory::record_turns(store, conversation, settings, {.is_over = true});
}

void forget_conversation(const Settings& settings, const std::string& id) {
  if (!settings.memory.enabled || id.empty()) return;
  memory::Store store(settings);
  memory::forget_turns_of(store, id);
}

}  // namespace automata
