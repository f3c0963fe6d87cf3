#include <algorithm>
#include <span>

#include "aids/planner/planner.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

using StepKind = PlannedStep::Kind;

bool is_test_file(std::string_view path) { return contains(path, "test_") || contains(path, "_test."); }

// "How many retries" of a settings file is looked up, and not counted.
bool holds_records(const SmallFile& file) {
  const std::string_view path = file.path;
  return is_among(path.substr(std::min(path.rfind('.'), path.size())), ".csv .tsv .log .txt .lst .dat");
}

std::vector<std::string> paths_of(const std::vector<SmallFile>& files) {
  std::vector<std::string> paths;
  std::ranges::transform(files, std::back_inserter(paths), &SmallFile::path);
  return paths;
}

std::vector<std::string> targets_among(const NamedFiles& named, const FilesPreface& preface) {
  if (!named.are_certain || preface.names.size() >= FilesPreface::kMaxListed) return {};
  std::vector<std::string> paths = named.absent;
  // A new name beside a program may be only that of its output.
  const bool may_be_output =
      std::ranges::any_of(named.present, is_code_file) && std::ranges::none_of(named.absent, is_code_file);
  if (paths.empty() || may_be_output) paths.insert(paths.end(), named.present.begin(), named.present.end());
  if (named.absent.empty() && std::ranges::any_of(named.present, is_code_file)) {
    for (const SmallFile& file : preface.shown) {  // The fault may be in what it imports.
      if (std::ranges::count(preface.reading.files.present, file.path) == 0) paths.push_back(file.path);
    }
    if (!std::ranges::all_of(paths, is_test_file)) std::erase_if(paths, is_test_file);
  }
  return paths;
}

bool are_all_new(const std::vector<std::string>& paths, const FilesPreface& preface) {
  return !paths.empty() && std::ranges::none_of(paths, [&](const std::string& path) {
    return std::ranges::count(preface.names, path) > 0;
  });
}

std::string question_for(const PlannedStep& step, const Wish& wish, const FilesPreface& preface) {
  if (step.kind == StepKind::command) return prompt("plan.changes_files");
  if (step.kind != StepKind::write || are_all_new(step.subjects, preface)) return "";
  if (step.subjects.empty()) return prompt("plan.changes_files");
  // "Write" may ask for words about a file as well as for words in it.
  const bool is_doubtful = wish.kind == Wish::Kind::favour || preface.reading.speaks_of_making;
  // A weak model is slow to agree to the first of these, and quick to agree to the second.
  return prompt(is_doubtful ? "plan.overwrites_file" : "plan.changes_file",
                fmt::arg("paths", join(step.subjects, " or ")));
}

// Its own thought is mostly noise, which it then acts on. But a fault has first to be found.
std::string thought_for_write(const Wish& wish, const std::vector<std::string>& paths,
                              const FilesPreface& preface) {
  constexpr std::size_t kLongestRepeated = 100;
  if (paths.empty()) return "";
  if (std::ranges::count(preface.names, paths.front()) == 0)
    return prompt("thought.create", fmt::arg("path", paths.front()));
  if (preface.reading.speaks_of_a_fault) return prompt("thought.fault") + " ";
  if (preface.reading.speaks_of_removing) return "";  // To repeat what must go is to bring it back.
  // A clause that leans on another for its file is apt to lean on it for the rest too.
  if (wish.files.present.empty() || wish.clause.size() > kLongestRepeated || contains(wish.clause, "\n"))
    return "";
  return prompt("thought.part", fmt::arg("clause", wish.clause));
}

void plan_write(const Wish& wish, const FilesPreface& preface, std::vector<PlannedStep>& steps) {
  const bool names_its_own = !wish.files.present.empty() || !wish.files.absent.empty();
  const NamedFiles& named = names_its_own ? wish.files : preface.reading.files;
  const bool is_guess = named.present.empty() && named.absent.empty();
  // Then it may be about anything, such as a poem or another tool's affairs.
  if (is_guess && (preface.shown.empty() || preface.reading.speaks_of_making)) return;
  const std::vector<std::string> paths = is_guess ? paths_of(preface.shown) : targets_among(named, preface);
  const auto is_joined = [&](const std::string& path) {
    return contains(wish.clause, path + " and ") || contains(wish.clause, " and " + path);
  };
  if (paths.size() < 2 || !std::ranges::all_of(paths, is_joined))
    return steps.push_back({StepKind::write, thought_for_write(wish, paths, preface), paths});
  for (const std::string& path : paths)
    steps.push_back({StepKind::write, prompt("thought.file", fmt::arg("path", path)), {path}});
}

// Written again, the second file of two comes out as a copy of the first.
void plan_renaming(const Wish& wish, const Renaming& renaming, const FilesPreface& preface,
                   std::vector<PlannedStep>& steps) {
  if (renaming.from.empty()) return plan_write(wish, preface, steps);
  steps.push_back({StepKind::command, prompt("thought.shell"), {renaming_command(renaming, preface.shown)}});
}

PlannedStep plan_question(const Wish& wish, const FilesPreface& preface) {
  const RequestReading& reading = preface.reading;
  const std::vector<std::string>& named = reading.files.present;
  const bool has_records = std::ranges::any_of(preface.shown, holds_records);
  const bool is_general = preface.nothing_matches && !reading.speaks_of_the_directory && preface.stands_alone;
  if (wish.kind == Wish::Kind::compute && (has_records || (preface.shown.empty() && !named.empty())))
    return {StepKind::command, prompt("thought.arithmetic")};
  if (wish.kind == Wish::Kind::count && !is_general &&
      (has_records || contains(wish.clause, "line") || contains(wish.clause, "file")))
    return {StepKind::command, prompt("thought.shell"), command_openings(wish)};
  const bool is_deep =
      named.size() == 1 && !contains(wish.clause, named.front()) && !contains(wish.clause, " in ");
  if (wish.kind == Wish::Kind::locate && (is_deep || (named.empty() && !preface.shown.empty()))) {
    const std::string paths = join(is_deep ? named : paths_of(preface.shown), " and ");
    return {StepKind::answer, prompt("thought.found", fmt::arg("paths", paths))};
  }
  if (is_general) return {StepKind::answer, prompt("thought.general")};
  if (preface.shown.empty()) return {};
  const SmallFile& file = preface.shown.front();
  const bool is_meant = preface.shown.size() == 1 && (!named.empty() || reading.speaks_of_the_directory);
  const std::string line = is_meant ? line_matching(file, key_words_of(wish.clause)) : "";
  return {StepKind::answer,
          line.empty() ? prompt("thought.answer")
                       : prompt("thought.quote", fmt::arg("path", file.path), fmt::arg("line", line))};
}

}  // namespace

std::vector<std::string> likely_targets(const FilesPreface& preface) {
  std::vector<std::string> paths = targets_among(preface.reading.files, preface);
  return are_all_new(paths, preface) ? paths : std::vector<std::string>();
}

std::vector<PlannedStep> plan_steps(const FilesPreface& preface) {
  const RequestReading& reading = preface.reading;
  if (reading.only_asks && !reading.wishes.empty()) {
    const auto sharpest = std::ranges::min_element(reading.wishes, {}, &Wish::kind);
    return {plan_question(*sharpest, preface)};
  }
  const auto is_order = [](const Wish& wish) { return !wish.is_question(); };
  const bool has_several = std::ranges::count_if(reading.wishes, is_order) > 1;
  const Renaming renaming = renaming_in(preface.shown, reading);
  std::vector<PlannedStep> steps;
  for (const Wish& wish : reading.wishes) {
    const std::size_t before = steps.size();
    if (wish.kind == Wish::Kind::write || wish.kind == Wish::Kind::favour) plan_write(wish, preface, steps);
    if (wish.kind == Wish::Kind::rename_inside) plan_renaming(wish, renaming, preface, steps);
    if (wish.kind == Wish::Kind::handle_files)
      steps.push_back({StepKind::command, prompt("thought.shell"), command_openings(wish)});
    // No reading of words is sure enough to point to a deletion.
    if (wish.kind == Wish::Kind::remove) steps.push_back({StepKind::any});
    if (wish.kind == Wish::Kind::run) steps.push_back({StepKind::run, prompt("thought.run")});
    for (PlannedStep& step : std::span(steps).subspan(before))
      step.question = question_for(step, wish, preface);
    if (steps.size() != before + 1) continue;
    // "And update b.py, which uses it" is done by then.
    if (wish.kind == Wish::Kind::write && !renaming.from.empty() && before > 0) {
      steps.pop_back();
      continue;
    }
    const auto does_the_same = [&](const PlannedStep& earlier) {
      return earlier.kind == StepKind::write && earlier.subjects == steps.back().subjects &&
             !earlier.subjects.empty();
    };
    if (wish.kind == Wish::Kind::write && std::any_of(steps.begin(), steps.end() - 1, does_the_same)) {
      steps.pop_back();
    } else if (has_several && (wish.kind == Wish::Kind::handle_files || wish.kind == Wish::Kind::remove)) {
      steps.back().thought = prompt("thought.part", fmt::arg("clause", wish.clause));
    }
  }
  return steps;
}

}  // namespace automata
