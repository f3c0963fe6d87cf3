#include <algorithm>

#include "aids/aids.hpp"
#include "aids/check/attempts.hpp"
#include "aids/check/test_command.hpp"
#include "aids/check/turn_edits.hpp"
#include "aids/check/wish.hpp"
#include "aids/context/excerpts.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

using CheckEnd = CheckRun::End;
using CheckState = CheckReport::State;

class CheckHook : public TurnHook {
 public:
  CheckHook(const Turn& turn, const ToolKit& kit, CheckMemory& memory, std::shared_ptr<Wish> wish)
      : turn_(turn),
        notify_(kit.notify),
        memory_(memory),
        wish_(std::move(wish)),
        runner_(turn, memory, kit.approve),
        attempts_(turn, kit.notify, kit.approve) {}

  void before_step(const Turn& /*turn*/, StepGuide& guide) override {
    if (const std::size_t count = corrections_in(turn_.entries()).size();
        std::exchange(corrections_, count) != count)
      start_listening();
    guide.sampling = attempts_.sampling();
    if (!thought_.empty()) guide.thought = std::exchange(thought_, "");
    if (has_only_talked_ && report_.state == CheckState::failed) hold_to_mending(guide);
  }

  void after_step(const Turn& /*turn*/, const Reply& reply) override {
    runner_.observe_step();
    if (is_final_answer(turn_, reply)) {
      if (is_due()) respond_to(verdict(), /*was_idle=*/fingerprint_of(turn_) == judged_);
      return;
    }
    // A model that has only talked, or needed a fresh start, is not left to say when it is done.
    if ((!has_only_talked_ && attempts_.number() == 1) || reply.message.calls.empty() ||
        report_.state != CheckState::failed)
      return;
    constexpr int kMaxIdleSteps = 3;
    const bool has_changed = fingerprint_of(turn_) != judged_;
    const auto writes = [](const entry::Result& result) { return result.kind == Tool::Kind::write; };
    idle_steps_ += std::ranges::any_of(turn_.last_results(), writes) ? 2 : 1;
    if (has_changed || idle_steps_ > kMaxIdleSteps) respond_to(verdict(), !has_changed);
  }

  void conclude(const Turn& /*turn*/, Outcome& outcome) override {
    using Status = Outcome::Status;
    if (outcome.status != Status::done && outcome.status != Status::limited) return;
    if (report_.state == CheckState::not_due && edits_of(turn_).empty()) return;
    const CheckRun last = verdict();
    if (last.is_failure()) restore_tests();
    if (const std::optional<std::string> answer = attempts_.keep_best(last)) outcome.answer = *answer;
    report_.attempts = attempts_.number();
    outcome.check = report_;
    if (report_.state != CheckState::failed) return;
    outcome.status = Status::check_failed;
    outcome.reason = prompt("check.reason", fmt::arg("command", report_.command));
  }

 private:
  // What the user has typed may change what is wanted, or mend what was missing.
  void start_listening() {
    runner_.forget_runs();
    is_about_failure_.reset();
    wish_for_tests_.reset();
    stalls_ = 0;
    thought_.clear();
  }

  // Left free, it explains again, or writes a new file beside the faulty one, or rewrites the test.
  void hold_to_mending(StepGuide& guide) {
    constexpr std::size_t kMaxFiles = 200;
    guide.is_held = guide.must_call = true;
    guide.barred_tools.emplace_back("run_command");  // The check runs after each change.
    if (attempts_.should_rewrite() && runner_.run_at_start().value_or(CheckRun()).is_failure()) {
      guide.barred_tools.emplace_back("edit_file");
      guide.thought = prompt("thought.rewrite");
    }
    std::vector<std::string> files = list_project(turn_.workspace, turn_.stop);
    if (files.size() > kMaxFiles || !missing_dependency(runner_.run().text).empty()) return;
    if (runner_.run_at_start().value_or(CheckRun()).is_failure() || !may_change_tests(false))
      std::erase_if(files, is_test_file);
    guide.subjects["write_file"] = guide.subjects["edit_file"] = files;
  }

  bool is_due() {
    return report_.state != CheckState::not_due || !edits_of(turn_).empty() ||
           (!turn_.journal.has_changes(turn_.conversation.turn_id()) &&
            wish_->of(turn_) == Wish::Kind::change);
  }

  // Fills in the report. The run is a failure only if it counts as one.
  CheckRun verdict() {
    CheckRun run = can_run_commands(turn_) ? runner_.run() : CheckRun();
    if (run.end == CheckEnd::passed || run.end == CheckEnd::no_tests) run = with_old_tests(std::move(run));
    report_ = {CheckState::failed, run.end == CheckEnd::no_tests ? "" : runner_.command()};
    if (run.end == CheckEnd::passed) report_.state = CheckState::passed;
    if (run.end == CheckEnd::no_tests) report_.state = CheckState::none;
    if (run.is_failure() && is_excused(run)) {
      report_.state = CheckState::failed_before;
      if (run.end == CheckEnd::failed) return {};
      run = {CheckEnd::could_not_run, prompt("check.too_slow")};
    }
    if (run.end == CheckEnd::could_not_run) report_ = {CheckState::could_not_run, report_.command, run.text};
    return run;
  }

  std::string failure_text(const CheckRun& run) {
    return prompt("check.failed", fmt::arg("command", runner_.command())) +
           fmt::format("\n{0}\n{1}\n{0}\n", fence_for(run.text), run.text);
  }

  // The files go back for a moment only if the model says that the failure is none of its business.
  bool is_excused(const CheckRun& run) {
    std::optional<CheckRun> before = runner_.run_at_start();
    if (before && !(before->is_failure() && run.failures.are_among(before->failures))) return false;
    if (!is_about_failure_)
      is_about_failure_ = ask_about_request(turn_, "check.is_about_it", failure_text(run)) != "no";
    if (*is_about_failure_) return false;
    Failures& old = memory_.old_failures[command_identity(runner_.command())];
    if (run.end == CheckEnd::timed_out || (!old.items.empty() && run.failures.are_among(old))) return true;
    if (!before && turn_.journal.can_shelve(turn_.conversation.turn_id())) {
      without_changes(turn_, {}, [&] {
        notify_(event::Notice{.text = prompt("check.without_changes")});
        before = runner_.run();
        return true;
      });
    }
    if (!before || !before->is_failure() || !run.failures.are_among(before->failures)) return false;
    old = before->failures;
    return true;
  }

  bool may_change_tests(bool to_test_less) {
    if (!wish_for_tests_) wish_for_tests_ = ask_about_request(turn_, "check.wants_of_tests");
    return wish_for_tests_ == "remove" || (wish_for_tests_ == "change" && !to_test_less);
  }

  // Empty unless the turn has changed tests in a way that the user, by the model's word, did not ask for.
  std::vector<std::string> unwanted_test_edits() {
    TestEdits edits = test_edits_in(edits_of(turn_));
    return edits.paths.empty() || may_change_tests(edits.tests_less) ? std::vector<std::string>()
                                                                     : std::move(edits.paths);
  }

  // A pass counts if the tests as they were pass too. If they do not, they stay as they were.
  CheckRun with_old_tests(CheckRun passed) {
    if (!can_run_commands(turn_) || turn_.settings.check == "") return passed;
    const std::vector<std::string> paths = unwanted_test_edits();
    if (paths.empty()) return passed;
    if (!turn_.journal.can_shelve(turn_.conversation.turn_id()))
      return {CheckEnd::failed,
              prompt("check.tests_changed", fmt::arg("paths", join(paths, ", "))),
              {{"changed tests"}}};
    CheckRun run;
    without_changes(turn_, paths, [&] {
      run = runner_.run();
      return !run.is_failure();
    });
    if (!run.is_failure()) return passed;
    tell_of_restored(paths);
    return run;
  }

  // Before work that fails is kept.
  void restore_tests() {
    const std::vector<std::string> paths = unwanted_test_edits();
    if (paths.empty() || !turn_.journal.can_shelve(turn_.conversation.turn_id())) return;
    without_changes(turn_, paths, [] { return false; });
    tell_of_restored(paths);
  }

  void tell_of_restored(const std::vector<std::string>& paths) {
    restored_ = prompt("check.tests_restored", fmt::arg("paths", join(paths, ", ")));
    notify_(event::Notice{event::Notice::Level::warning, restored_});
  }

  void respond_to(const CheckRun& run, bool was_idle) {
    constexpr int kMaxStallsInLastAttempt = 3;
    judged_ = fingerprint_of(turn_);
    idle_steps_ = 0;
    has_only_talked_ =
        has_only_talked_ || (was_idle && run.is_failure() && aid_is_on(turn_.settings, Aid::nudges));
    if (!run.is_failure()) {
      if (report_.state == CheckState::passed && !turn_.conversation.is_answered()) {
        turn_.conversation.append(entry::Note{prompt("check.passes")});
        thought_ = prompt("thought.done");
      }
      return;
    }
    const bool is_progress = !fewest_ || run.failures.are_fewer_than(*fewest_);
    if (is_progress) fewest_ = run.failures;
    stalls_ = is_progress ? 0 : stalls_ + 1;
    if (attempts_.is_repeat() || stalls_ >= (has_only_talked_ ? 1 : 2)) {
      restore_tests();
      if (attempts_.restart(run, runner_.command())) return begin_attempt();
    }
    if (stalls_ < kMaxStallsInLastAttempt) return tell_of(run, "");
    if (!turn_.conversation.is_answered())
      throw LimitReached(prompt("check.reason", fmt::arg("command", runner_.command())));
  }

  void begin_attempt() {
    stalls_ = 0;
    restored_.clear();
    judged_ = fingerprint_of(turn_);
    const CheckRun start = runner_.run();
    fewest_ = start.is_failure() ? std::optional(start.failures) : std::nullopt;
    if (start.is_failure()) return tell_of(start, attempts_.failed_change());
    turn_.conversation.append(entry::Note{attempts_.failed_change() + "\n" + prompt("check.start_afresh")});
  }

  void tell_of(const CheckRun& run, const std::string& tried) {
    std::string note = failure_text(run);
    if (shows_files(turn_)) note += excerpts_for(turn_, run.text);
    for (const std::string& part : {tried, std::exchange(restored_, "")})
      note += part.empty() ? "" : part + "\n";
    turn_.conversation.append(entry::Note{note + prompt("check.mend")});
    thought_ = prompt("thought.fault") + " ";
  }

  const Turn& turn_;
  Listener notify_;
  CheckMemory& memory_;
  std::shared_ptr<Wish> wish_;
  CheckRunner runner_;
  Attempts attempts_;
  CheckReport report_;
  std::size_t corrections_ = 0;
  // The model's word.
  std::optional<bool> is_about_failure_;
  std::optional<std::string> wish_for_tests_;
  // How this attempt is going.
  std::string judged_;  ///< The fingerprint at the last verdict.
  std::optional<Failures> fewest_;
  int stalls_ = 0;
  int idle_steps_ = 0;
  bool has_only_talked_ = false;
  // For the next step.
  std::string restored_;
  std::string thought_;
};

class Check : public Extension {
 public:
  explicit Check(ToolKit kit) : kit_(std::move(kit)) {}

  void begin_turn(const Turn& turn, TurnHooks& hooks) override {
    const auto wish = std::make_shared<Wish>(aid_is_on(turn.settings, Aid::nudges) &&
                                             !turn.context.is_spoken() && !kit_.is_background);
    hooks.push_back(std::make_unique<CheckHook>(turn, kit_, memory_, wish));
    hooks.push_back(follow_through(wish));
  }

 private:
  ToolKit kit_;
  CheckMemory memory_;
};

}  // namespace

std::unique_ptr<Extension> checked_work(const ToolKit& kit) { return std::make_unique<Check>(kit); }

}  // namespace automata
