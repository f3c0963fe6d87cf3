#include "api/session.hpp"

#include "agent/aids/preface.hpp"
#include "agent/context/request_builder.hpp"
#include "agent/history/title.hpp"
#include "api/debug_trace.hpp"
#include "assistant/tools/agent_tools.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "model/client/priority_lock.hpp"
#include "os/files.hpp"
#include "store/store.hpp"
#include "workspace/resumed_directory.hpp"

namespace automata {
namespace {

Settings with_real_paths(Settings settings) {
  settings.workdir = real_path(settings.workdir);
  for (fs::path& directory : settings.sandbox_writable) directory = real_path(directory);
  return settings;
}

Settings without_features(Settings settings) {
  settings.planning = false;
  settings.workflow.clear();
  settings.tools.clear();
  settings.ask.clear();
  settings.subagent_tools.clear();
  settings.mcp_servers.clear();
  settings.skills.clear();
  settings.memory = {};
  settings.web = {};
  return settings;
}

std::string checked_id(std::string id) {
  constexpr std::size_t kLongest = 64;
  if (id.size() > kLongest ||
      ascii_lower(id).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
    throw UsageError("A conversation's id is up to 64 ASCII letters, digits and hyphens.");
  return id;
}

std::vector<Tool> with_lasting_tools(AgentMemory& memory, const ToolKit& kit, std::vector<Tool> added) {
  std::vector<Tool> tools = memory.tools();
  std::ranges::move(resident_tools(kit), std::back_inserter(tools));
  // The caller may have had a tool of such a name before we did.
  std::erase_if(tools,
                [&](const Tool& ours) { return std::ranges::count(added, ours.name, &Tool::name) > 0; });
  std::ranges::move(added, std::back_inserter(tools));
  return tools;
}

}  // namespace

Agent::Session::Link::Link(Session& session, Connection connection)
    : hold(std::move(connection.hold)),
      saved(std::move(connection.saved)),
      model(session.settings_, std::move(connection.client), !session.toolbox_.is_empty(), session.notify_,
            session.is_background_),
      context(session.settings_, session.conversation_, model, {}, connection.thinking, session.notify_) {}

Agent::Session::Session(Settings settings, AgentOptions options)
    : settings_(with_real_paths(options.bare ? without_features(std::move(settings)) : std::move(settings))),
      wanted_id_(checked_id(std::move(options.id))),
      is_background_(options.background),
      is_listed_(options.listed && !options.background),
      images_pass_(options.passing_pictures),
      notify_([this, listener = settings_.debug ? with_debug_trace(options.on_event)
                                                : options.on_event](const Event& happened) {
        if (const auto* text = std::get_if<event::Text>(&happened)) said_ += text->text;
        if (std::holds_alternative<event::ReplyFinished>(happened) ||
            std::holds_alternative<event::ReplyDiscarded>(happened))
          said_.clear();
        if (listener) listener(happened);
      }),
      approve_(std::move(options.approve)),
      store_(open_store()),
      conversation_(store_),
      workspace_(settings_),
      journal_(store_, workspace_, approve_),
      memory_(kit()),
      toolbox_(kit(), with_lasting_tools(memory_, kit(), std::move(options.tools)),
               [this](SubTask task, const ToolContext& call) {
                 return run_sub_agent(parts(), link_->model, notify_, approve_, std::move(task), call);
               }),
      gate_(settings_, workspace_, journal_, notify_, approve_) {
  conversation_.on_redacted([this] {
    workspace_.seen().clear();
    said_.clear();
  });
  if (options.resume.empty()) {
    take_conversation();
  } else {
    conversation_.resume(options.resume);
    enter_conversation();
  }
}

ToolKit Agent::Session::kit() {
  return {settings_,     workspace_, journal_.unsaved(), notify_, approve_, [this] { return taint(); },
          is_background_};
}

Taint Agent::Session::taint() {
  // A weak model is shown files without asking for them.
  const Taint by_files = workspace_.seen().empty() ? Taint::none : Taint::documents;
  return std::max(by_files, taint_of(unsummarised(conversation_.entries()), settings_));
}

// Before anything is added: others may have gone on with it since release(), or begun it.
void Agent::Session::take_conversation() {
  const bool has_changed = conversation_.reclaim();
  const bool has_begun =
      conversation_.info().id.empty() && !wanted_id_.empty() && find_conversation(store_, wanted_id_);
  if (has_begun) conversation_.resume(wanted_id_);
  conversation_.refresh();
  if (has_changed || has_begun) enter_conversation();
}

void Agent::Session::begin_conversation(const std::string& title) {
  if (!conversation_.info().id.empty()) return;
  conversation_.begin(settings_, title, wanted_id_);
  if (!is_listed_) conversation_.hide();
}

void Agent::Session::reset() {
  conversation_.close();
  wanted_id_.clear();
}

void Agent::Session::enter_conversation() {
  workspace_.seen().clear();
  go_on_in_directory(settings_, conversation_.info().folder);
  close_last_turn();
}

// Leaves the history whole after a turn that was cut short, even by our death. Calls run one at a time, so
// only the first without a result can have begun.
void Agent::Session::close_last_turn() {
  conversation_.refresh();
  const std::vector<ToolCall> open = conversation_.open_calls();
  if (!open.empty() && fs::is_directory(conversation_.info().folder)) {
    workspace_.open(conversation_.info().folder);
    journal_.after_crash(conversation_.last_turn().front().id);
  }
  for (const ToolCall& call : open) {
    conversation_.append(entry::Result{call.id, call.name, "",
                                       prompt(&call == open.data() ? "gate.outcome_unknown" : "gate.not_run"),
                                       false});
  }
  if (!conversation_.is_answered())
    conversation_.append(entry::Response{{.role = Message::Role::assistant, .text = said_}});
  said_.clear();
}

ModelInfo Agent::Session::connect(const std::stop_token& stop) {
  if (!link_) {
    Connection connection = connect_to_model(settings_, notify_, approve_, stop);
    toolbox_.refresh(stop);
    link_.emplace(*this, std::move(connection));
    offer_tools();
  }
  return {link_->model.server().shown_model(), link_->model.server().window, link_->model.mode()};
}

void Agent::Session::offer_tools() {
  gate_.offer(toolbox_.offer(link_->context.budget()));
  link_->context.set_tools(gate_.specs());
}

TurnParts Agent::Session::parts() {
  return {settings_, conversation_, link_->context, gate_, workspace_, journal_, link_->model.mode()};
}

bool Agent::Session::compact(const std::stop_token& stop) {
  const PriorityLock priority(settings_.base_url, /*is_claimed=*/!is_background_);
  take_conversation();
  connect(stop);
  return link_->context.compact(stop);
}

bool Agent::Session::announce(const event::Announcement& said) {
  if (trim(said.text).empty() || !is_utf8(said.text)) throw UsageError("An announcement needs UTF-8 text.");
  take_conversation();
  if (!said.key.empty() && has_announcement(store_, conversation_.info().id, said.key)) return false;
  begin_conversation(title_from(said.text));
  conversation_.append(entry::Announcement{said, time_preface(settings_) + prompt("turn.announcement")});
  notify_(said);
  return true;
}

}  // namespace automata
