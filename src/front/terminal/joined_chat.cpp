#include <fmt/ranges.h>

#include "api/event_from_json.hpp"
#include "api/undo_json.hpp"
#include "base/base64.hpp"
#include "base/json.hpp"
#include "front/terminal/chat_loop.hpp"
#include "front/terminal/daemon_feed.hpp"
#include "front/terminal/front_end.hpp"
#include "front/terminal/output/reports.hpp"

namespace automata::terminal {
namespace {

// The chat, with the daemon's main conversation in place of an agent of our own.
class JoinedChat final : public ChatLoop {
 public:
  JoinedChat(const Settings& settings, const std::stop_token& stop) : ChatLoop(settings, stop) {}

 private:
  void start() override {
    const std::string url = client_.find(stop_);
    info_ = client_.get("/api/info", stop_);
    const ModelInfo model = loaded_model();
    open_editor();
    display_.print({title_line(model, words_), Line(words_(phrase::kJoined, url), kDim).wrap_words(),
                    Line(words_(phrase::kHelpHint), kDim)});
    feed_.emplace(settings_, client_, display_, editor_ ? &editor_->worker() : nullptr);
    feed_->await_connection(DaemonClient::kUsualPatience, stop_);
  }

  ModelInfo loaded_model() {
    try {
      const Json model = client_.get("/api/model", stop_, Seconds(3));
      return {text_at(model, "name"), count_at(model, "window")};
    } catch (const Error&) {
      if (stop_.stop_requested()) throw;
      return {};  // Reminders come without one.
    }
  }

  std::optional<std::string> next_typed() override {
    if (editor_ && !editor_->is_leaving() && feed_->is_working()) watch_turns(/*are_ours=*/false);
    if (!feed_->is_working()) display_.gap();
    return input().next();
  }

  SearchDirectories search_directories() const override {
    const std::string own = feed_->directory();
    const std::string shared = text_at(info_, "workdir");
    return {".", own.empty() ? shared : own, shared};
  }

  void take_turns(AttachLine line) override {
    try {
      Json body = {{"text", line.request}};
      if (!line.attachments.empty())
        wait_for(phrase::kAttaching, [&](const std::stop_token& stop) {
          body["attachments"] = as_bytes(line.attachments, stop);
        });
      feed_->await_connection(Seconds(2), stop_);     // A daemon that has just come back is not found yet.
      if (!editor_) watch_turns(/*are_ours=*/false);  // A script's line is a request of its own.
      feed_->expect_request(line.request);
      client_.act("messages", body, stop_);
    } catch (const Error& error) {
      if (dynamic_cast<const Cancelled*>(&error) != nullptr) throw;
      feed_->expect_request(std::nullopt);
      display_.rest();
      display_.print(error_lines(error.what(), words_));
      return conclude({.was_refused = true});
    }
    watch_turns(/*are_ours=*/true);
    conclude(feed_->result());
  }

  void conclude(const DaemonFeed::Result& result) {
    count_status(exit_status(result.status));
    if (result.was_refused && editor_) display_.print({Line(words_(phrase::kNotSent), kDim)});
  }

  // The daemon has another current directory, and takes no paths.
  Json as_bytes(const std::vector<Attachment>& attachments, const std::stop_token& stop) const {
    const std::size_t body_bytes = count_at(member(info_, "limits"), "body_bytes");
    const std::size_t limit = body_bytes / 4 * 3;  // Before base64.
    std::size_t size = 0;
    Json files = Json::array();
    for (const Attachment& attachment : attachments) {
      const SourceFile file = load_source(attachment, search_directories(), stop);
      size += file.bytes.size();
      if (size > limit) throw UsageError(words_(phrase::kTooMuchAttached, limit >> 20));
      files.push_back({{"name", file.name}, {"data", encode_base64(file.bytes)}});
    }
    return files;
  }

  // Until the daemon rests, or the person leaves.
  void watch_turns(bool are_ours) {
    const auto job = [&](const std::stop_token& stop) {
      std::string last;
      while (const std::optional<DaemonFeed::Asked> asked = feed_->await_question(last, stop)) {
        last = asked->id;
        // A script says no to the questions of its own turn, and leaves the others to whoever began them.
        if (approve_ || are_ours) answer(*asked, stop);
      }
    };
    watch(job, [this](const std::string& message) { steer(message); });
  }

  void watch(const Input::Job& job, const Input::Steer& on_message) {
    if (editor_) return editor_->watch(job, on_message, [this] { stop_work(); });
    job(stop_);
    if (stop_.stop_requested()) throw Cancelled();
  }

  void answer(DaemonFeed::Asked asked, const std::stop_token& stop) {
    const std::stop_callback leaving(stop, [&] { asked.closed.request_stop(); });
    const bool yes = approve_ && approve_(asked.question, asked.closed.get_token());
    if (asked.closed.stop_requested()) return;
    try {
      client_.act("answer", {{"question", asked.id}, {"yes", yes}}, stop);
    } catch (const Error& error) {
      if (yes) display_.print(error_lines(error.what(), words_));  // After Ctrl-C, a no comes too late.
    }
  }

  void steer(const std::string& message) {
    if (act_for_keys("messages", {{"text", message}})) return;
    editor_->worker().report_steered(message);  // It is not queued.
    editor_->give_back(message);
  }

  // The editor holds no files, so a message that has some stays with the daemon.
  void stop_work() {
    const Json answer = act_for_keys("stop", Json::object()).value_or(Json());
    std::vector<std::string> texts;
    for (const Json& message : member(answer, "messages")) {
      if (!member(message, "attachments").empty()) {
        display_.print({Line(words_(phrase::kKeptInBrowser), kDim).wrap_words()});
        continue;
      }
      texts.push_back(text_at(message, "text"));
      try {
        client_.discard_unsent(text_at(message, "id"), stop_);
      } catch (const Error& error) {
        display_.print(error_lines(error.what(), words_));
      }
    }
    if (!texts.empty()) editor_->give_back(fmt::format("{}", fmt::join(texts, "\n\n")));
  }

  // Empty after a failure, which must not end the editor's loop.
  std::optional<Json> act_for_keys(const std::string& action, const Json& body) {
    try {
      return client_.act(action, body, stop_);
    } catch (const Error& error) {
      display_.print(error_lines(error.what(), words_));
      return std::nullopt;
    }
  }

  Lines help() override { return help_lines(words_, /*with_reset=*/false); }
  Lines reset() override { return {Line(words_(phrase::kKeepsOne), kYellow).wrap_words()}; }
  Lines context() override { return {context_line(feed_->tokens_used(), loaded_model().window, words_)}; }

  std::optional<UndoReport> undo() override { return rewind("undo", &DaemonFeed::Turns::last); }
  std::optional<UndoReport> redo() override { return rewind("redo", &DaemonFeed::Turns::undone); }

  // It names the turn that the person has seen, since another client may be quicker.
  std::optional<UndoReport> rewind(const std::string& action, std::int64_t DaemonFeed::Turns::* which) {
    const DaemonFeed::Turns seen = feed_->turns();
    const Json body = {{"turn", seen.*which == 0 ? Json() : Json(seen.*which)}};
    feed_->expect_undo(true);
    Json report;
    try {
      report = client_.act(action, body, stop_, Seconds(0));
    } catch (const Error&) {
      feed_->expect_undo(false);
      throw;
    }
    feed_->await_snapshot_after(seen, stop_);
    if (member(report, "request").is_null()) return std::nullopt;
    return undo_report_from_json(report);
  }

  Lines compact() override {
    Json done;
    try {
      watch(
          [&](const std::stop_token& stop) {
            done = client_.act("compact", Json::object(), stop, Seconds(0));
          },
          nullptr);
    } catch (const Cancelled&) {
      if (!editor_ || !editor_->is_leaving()) throw;
      return {};  // It goes on without us.
    }
    return {
        Line(words_(member(done, "compacted") == true ? phrase::kSummarised : phrase::kNothingToCompact))};
  }

  const Approver approve_ = approver();
  DaemonClient client_{words_};
  Json info_;
  std::optional<DaemonFeed> feed_;
};

}  // namespace

int join_daemon(const Settings& settings, const std::stop_token& stop) {
  return JoinedChat(settings, stop).run();
}

}  // namespace automata::terminal
