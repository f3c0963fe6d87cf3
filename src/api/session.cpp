#include "api/session.hpp"

#include "agent/attachments.hpp"
#include "agent/preface.hpp"
#include "agent/title.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/files.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

void check_request(const std::string& request, bool may_be_empty) {
  constexpr std::size_t kLimit = std::size_t{4} << 20;
  if (trim(request).empty() && !may_be_empty)
    throw UsageError("The request is empty. Say what you want done.");
  if (request.size() > kLimit)
    throw UsageError("The request is over the limit of 4 MiB. Put the text in a file, and name that.");
  if (!is_utf8(request)) throw UsageError("The request is not UTF-8 text. Check the terminal's encoding.");
}

Settings with_real_paths(Settings settings) {
  settings.workdir = real_path(settings.workdir);
  for (fs::path& folder : settings.sandbox_writable) folder = real_path(folder);
  return settings;
}

}  // namespace

Agent::Session::Link::Link(Session& session, Connection connection)
    : hold(std::move(connection.hold)),
      saved(std::move(connection.saved)),
      model(session.settings_, std::move(connection.client), !session.toolbox_.is_empty(), session.notify_),
      context(session.settings_, session.conversation_, model, {}, connection.thinking, session.notify_) {}

Agent::Session::Session(Settings settings, AgentOptions options)
    : settings_(with_real_paths(std::move(settings))),
      notify_([this, listener = std::move(options.on_event)](const Event& happened) {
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
      journal_(store_, workspace_),
      toolbox_({settings_, workspace_, notify_, approve_}, std::move(options.tools),
               [this](Errand errand, const ToolContext& call) {
                 return run_sub_agent(parts(), link_->model, notify_, approve_, std::move(errand), call);
               }),
      gate_(settings_, workspace_, journal_, notify_, approve_) {
  if (options.resume.empty()) return;
  conversation_.resume(options.resume);
  // It goes on where it began, whichever folder we were started in.
  if (const fs::path& folder = conversation_.info().folder; !folder.empty() && !settings_.tools.empty()) {
    settings_.in_place = !is_conversation_folder(folder.filename().string());
    settings_.workdir = settings_.in_place ? folder : folder.parent_path();
  }
  close_last_turn();
}

// Leaves the history whole after a turn that was cut short, even by our death. Calls run one at a time, so
// only the first without a result can have begun.
void Agent::Session::close_last_turn() {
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
  return {link_->model.server().model, link_->model.server().window, link_->model.mode()};
}

Outcome Agent::Session::run(const std::string& request, const std::vector<Attachment>& attachments,
                            const std::stop_token& stop) {
  using Status = Outcome::Status;
  Outcome outcome;
  bool begun = false;
  const auto attempt = [&](const auto& part) {
    const auto record = [&](Status status, const std::exception& error) {
      if (outcome.status == Status::done)
        outcome = {status, outcome.answer, escape_invalid_utf8(error.what())};
    };
    try {
      part();
    } catch (const Cancelled& error) {
      record(Status::interrupted, error);
    } catch (const LimitReached& error) {
      record(Status::limited, error);
    } catch (const ServerGone& error) {
      record(Status::failed, error);
      link_.reset();  // The next turn looks for it again, or starts it.
    } catch (const std::exception& error) {
      record(Status::failed, error);
    }
  };
  attempt([&] {
    check_request(request, !attachments.empty());
    connect(stop);
    FilesPreface preface = begin_turn(request, attachments, stop);
    begun = true;
    settle_folder(stop);
    copies_.write(workspace_, settings_.in_place ? &journal_ : nullptr, conversation_.turn_id());
    outcome.answer = work(std::move(preface), stop);
  });
  if (begun) attempt([&] { end_turn(outcome); });
  notify_(event::TurnFinished{outcome});
  return outcome;
}

void Agent::Session::offer_tools() {
  gate_.offer(toolbox_.offer(link_->context.budget()));
  link_->context.set_tools(gate_.specs());
}

TurnParts Agent::Session::parts() {
  return {settings_, conversation_, link_->context, gate_, workspace_, journal_, link_->model.mode()};
}

FilesPreface Agent::Session::begin_turn(const std::string& request,
                                        const std::vector<Attachment>& attachments,
                                        const std::stop_token& stop) {
  close_last_turn();
  // Until it has a folder, a conversation sees what that will hold: the files directly in `workdir`.
  const fs::path& folder = conversation_.info().folder;
  workspace_.open(folder.empty() ? settings_.workdir : folder);
  if (conversation_.entries().empty()) {
    workspace_.seen().clear();
    copies_ = {};
  }
  entry::Prompt asked = attach(parts(), request, attachments, copies_, notify_, stop);
  FilesPreface preface = preface_for(parts(), asked.text);
  add_attached(preface, asked);
  asked.context = time_preface(settings_) + preface.text;
  if (conversation_.info().id.empty()) conversation_.begin(settings_, title_for(asked));
  conversation_.append(std::move(asked));
  return preface;
}

void Agent::Session::settle_folder(const std::stop_token& stop) {
  if (!conversation_.info().folder.empty()) return;
  std::string title;
  if (workspace_.needs_own_folder()) {  // Otherwise a title is not worth the wait.
    notify_(event::RequestStarted{event::RequestStarted::Purpose::title});
    title = ask_for_title(link_->context, stop);
  }
  if (title.empty()) title = conversation_.info().title;
  conversation_.settle(title, workspace_.make_folder(title));
  const ConversationInfo& info = conversation_.info();
  if (info.folder != workspace_.root()) workspace_.open(info.folder);
  notify_(event::ConversationStarted{info.id, info.title, info.folder});
}

std::string Agent::Session::work(FilesPreface preface, const std::stop_token& stop) {
  toolbox_.work_in(workspace_.root());
  BeforeEachStep follow_tool_lists([&] {
    if (toolbox_.refresh(stop)) offer_tools();
  });
  Steering steering(conversation_, inbox_, notify_);
  return run_aided_turn(parts(), std::move(preface), {&follow_tool_lists, &steering}, stop);
}

void Agent::Session::end_turn(Outcome& outcome) {
  const bool cut_short = outcome.status == Outcome::Status::limited && conversation_.is_answered();
  close_last_turn();
  const std::span<const Entry> turn = conversation_.last_turn();
  if (cut_short) outcome.answer = last_entry<entry::Response>(turn)->as<entry::Response>()->message.text;
  outcome.changes = journal_.changes_of(turn.front().id);
  outcome.failed_command = failed_command(turn);
}

std::optional<UndoReport> Agent::Session::undo() {
  if (conversation_.last_turn().empty()) return std::nullopt;
  const Entry first = conversation_.last_turn().front();
  UndoReport report;
  if (fs::is_directory(conversation_.info().folder)) {
    workspace_.open(conversation_.info().folder);
    report = journal_.undo(first.id);
  }
  report.request = first.as<entry::Prompt>()->text;
  conversation_.append(entry::Undo{first.id});
  workspace_.seen().clear();
  return report;
}

}  // namespace automata
