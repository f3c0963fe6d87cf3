// The part of Agent::Session that takes a turn.
#include "agent/aids/request_words.hpp"
#include "agent/history/attachments.hpp"
#include "agent/history/title.hpp"
#include "agent/history/turn_input.hpp"
#include "api/session.hpp"
#include "assistant/tools/agent_tools.hpp"
#include "base/unicode.hpp"
#include "model/client/priority_lock.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

std::vector<std::string> names_left_by(const UndoReport& report) {
  if (report.too_old) return {"The turn is too old for undo, so the working directory"};
  std::vector<std::string> names = report.kept;
  names.insert(names.end(), report.not_saved.begin(), report.not_saved.end());
  for (const RepositoryChange& change : report.repository) {
    if (change.result != RepositoryChange::Result::reverted)
      names.push_back(change.git_folder + "/" + change.name);
  }
  return names;
}

}  // namespace

Outcome Agent::Session::run(const std::string& request, const std::vector<Attachment>& attachments,
                            const std::stop_token& stop) {
  return take_turn(
      [&] { check_request(request, !attachments.empty()); },
      [&] { return TurnInput{attach(parts(), request, attachments, copies_, images_pass_, notify_, stop)}; },
      stop);
}

Outcome Agent::Session::retry(const std::stop_token& stop, const RetryOptions& options) {
  const auto check = [&] {
    require_last_turn(options.turn);
    if (conversation_.last_turn().empty()) throw UsageError("There is no turn to try again.");
  };
  return take_turn(check, [&] { return take_back_request(options); }, stop);
}

Agent::Session::TurnInput Agent::Session::take_back_request(const RetryOptions& options) {
  entry::Prompt asked = *conversation_.last_turn().front().as<entry::Prompt>();
  copies_.keep_again(workspace_, asked.attached);
  const UndoReport report = undo_last_turn();
  if (options.on_undone) {
    options.on_undone(report);
  } else {
    for (const std::string& name : names_left_by(report))
      notify_(event::Notice{event::Notice::Level::warning,
                            name + " could not be put back as it was, and is left as it is."});
  }
  copies_.drop_present(workspace_);
  return {std::move(asked), report.corrections, /*is_retry=*/true};
}

Outcome Agent::Session::take_turn(const std::function<void()>& check, const Asking& asking,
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
    const PriorityLock priority(settings_.base_url, /*is_claimed=*/!is_background_);
    take_conversation();
    check();
    connect(stop);
    FilesPreface preface = begin_turn(asking, stop);
    begun = true;
    if (!workspace_.needs_own_directory())
      settle_directory(stop);  // Scripts take the id from the first event.
    notify_(turn_started_by(conversation_.last_turn().front()));
    for (std::string& text : corrections_in(conversation_.last_turn()))
      notify_(event::Steered{std::move(text)});
    settle_directory(stop);
    copies_.write(workspace_, settings_.in_place ? &journal_ : nullptr, conversation_.turn_id());
    outcome.answer = work(std::move(preface), stop);
  });
  if (begun) attempt([&] { end_turn(outcome); });
  notify_(event::TurnFinished{outcome});
  return outcome;
}

FilesPreface Agent::Session::begin_turn(const Asking& asking, const std::stop_token& stop) {
  close_last_turn();
  // Until it has a directory, a conversation sees what that will hold: the files directly in `workdir`.
  const fs::path& directory = conversation_.info().folder;
  workspace_.open(directory.empty() ? settings_.workdir : directory);
  if (conversation_.last_turn().empty()) {
    workspace_.seen().clear();
    copies_ = {};
  }
  TurnInput input = asking();
  entry::Prompt& asked = input.prompt;
  FilesPreface preface = preface_for(parts(), asked.text);
  add_attached(preface, asked);
  const RecallRequest recall{.text = asked.text,
                             .window = link_->context.budget(),
                             .repeats_what_was_told = aids_constrained_mode(parts(), Aid::memory_context) &&
                                                      asks_for_a_fact(asked.text)};
  std::string recalled;
  try {
    recalled = memory_.preface(conversation_, recall, stop);
  } catch (const Cancelled&) {
    if (!input.is_retry) throw;  // A retry has taken its request back, and must store it before it stops.
  }
  asked.context = time_preface_after(conversation_.entries(), settings_) + recalled + preface.text;
  begin_conversation(title_for(asked));
  conversation_.append(std::move(asked));
  for (std::string& text : input.corrections)
    conversation_.append(entry::Note{std::move(text), /*from_person=*/true});
  return preface;
}

void Agent::Session::settle_directory(const std::stop_token& stop) {
  if (!conversation_.info().folder.empty()) return;
  std::string title;
  if (workspace_.needs_own_directory() && is_listed_) {  // Otherwise a title is not worth the wait.
    notify_(event::RequestStarted{event::RequestStarted::Purpose::title});
    title = ask_for_title(link_->context, stop);
    const std::string& request = conversation_.last_turn().front().as<entry::Prompt>()->text;
    if (aids_constrained_mode(parts(), Aid::examples) && !is_drawn_from(request, title)) title.clear();
  }
  if (title.empty()) title = conversation_.info().title;
  conversation_.settle(title, workspace_.make_directory(title));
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
  const std::unique_ptr<TurnHook> promises =
      promise_check(kit(), conversation_, side_questions(link_->context, stop));
  const std::unique_ptr<TurnHook> reminder = reminder_hold(parts());
  std::vector<TurnHook*> hooks = {promises.get(), &follow_tool_lists, &steering, reminder.get()};
  std::erase(hooks, nullptr);
  return run_aided_turn(parts(), std::move(preface), hooks, stop);
}

void Agent::Session::end_turn(Outcome& outcome) {
  const bool cut_short = outcome.status == Outcome::Status::limited && conversation_.is_answered();
  close_last_turn();
  const std::span<const Entry> turn = conversation_.last_turn();
  if (cut_short) outcome.answer = last_entry<entry::Response>(turn)->as<entry::Response>()->message.text;
  outcome.changes = journal_.changes_of(turn.front().id);
  outcome.failed_command = failed_command(turn);
  conversation_.record_outcome(outcome);
  memory_.keep_up_with(conversation_);
  store_.execute("PRAGMA shrink_memory");  // The cache would fill with pages that are never read again.
}

}  // namespace automata
