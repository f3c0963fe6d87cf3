#include "agent/step_plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>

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
  if (!named.are_certain || preface.names.size() >= FilesPreface::kMostListed) return {};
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

void plan_write(const Wish& wish, const FilesPreface& preface, std::vector<PlannedStep>& steps) {
  const bool names_its_own = !wish.files.present.empty() || !wish.files.absent.empty();
  const NamedFiles& named = names_its_own ? wish.files : preface.reading.files;
  // With no file in view it may be about anything, such as a poem or another tool's affairs.
  if (named.present.empty() && named.absent.empty() && preface.shown.empty()) return;
  const std::vector<std::string> paths = targets_among(named, preface);
  const auto is_joined = [&](const std::string& path) {
    return contains(wish.clause, path + " and ") || contains(wish.clause, " and " + path);
  };
  if (paths.size() < 2 || !std::ranges::all_of(paths, is_joined))
    return steps.push_back({StepKind::write, "", paths});
  for (const std::string& path : paths)
    steps.push_back({StepKind::write, prompt("thought.file", fmt::arg("path", path)), {path}});
}

void plan_renaming(const Wish& wish, const FilesPreface& preface, std::vector<PlannedStep>& steps) {
  const std::string name = name_to_change(preface.shown, preface.reading);
  if (name.empty()) return plan_write(wish, preface, steps);
  for (const SmallFile& file : preface.shown) {
    if (!holds_name(file, name)) continue;
    steps.push_back({StepKind::write, prompt("thought.rename", fmt::arg("path", file.path)), {file.path}});
  }
}

PlannedStep plan_question(const Wish& wish, const FilesPreface& preface) {
  const RequestReading& reading = preface.reading;
  const std::vector<std::string>& named = reading.files.present;
  const bool has_records = std::ranges::any_of(preface.shown, holds_records);
  const bool is_general = preface.shown.empty() && named.empty() && !reading.speaks_of_the_folder;
  if (wish.kind == Wish::Kind::compute && (has_records || (preface.shown.empty() && !named.empty())))
    return {StepKind::command, prompt("thought.arithmetic")};
  if (wish.kind == Wish::Kind::count && !is_general &&
      (has_records || contains(wish.clause, "line") || contains(wish.clause, "file")))
    return {StepKind::command, prompt("thought.shell")};
  const bool is_deep =
      named.size() == 1 && !contains(wish.clause, named.front()) && !contains(wish.clause, " in ");
  if (wish.kind == Wish::Kind::locate && (is_deep || (named.empty() && !preface.shown.empty()))) {
    const std::string paths =
        fmt::format("{}", fmt::join(is_deep ? named : paths_of(preface.shown), " and "));
    return {StepKind::answer, prompt("thought.found", fmt::arg("paths", paths))};
  }
  return {StepKind::answer, is_general ? prompt("thought.general") : ""};
}

}  // namespace

std::vector<std::string> likely_targets(const FilesPreface& preface) {
  return targets_among(preface.reading.files, preface);
}

std::vector<PlannedStep> plan_steps(const FilesPreface& preface) {
  const RequestReading& reading = preface.reading;
  if (reading.only_asks) {
    const auto sharpest = std::ranges::min_element(reading.wishes, {}, &Wish::kind);
    return {plan_question(*sharpest, preface)};
  }
  const auto is_order = [](const Wish& wish) { return !wish.is_question(); };
  const bool has_several = std::ranges::count_if(reading.wishes, is_order) > 1;
  std::vector<PlannedStep> steps;
  for (const Wish& wish : reading.wishes) {
    const std::size_t before = steps.size();
    if (wish.kind == Wish::Kind::write) plan_write(wish, preface, steps);
    if (wish.kind == Wish::Kind::rename_inside) plan_renaming(wish, preface, steps);
    if (wish.kind == Wish::Kind::handle_files) steps.push_back({StepKind::command, prompt("thought.shell")});
    if (wish.kind == Wish::Kind::run) steps.push_back({StepKind::command, prompt("thought.run")});
    if (steps.size() != before + 1) continue;
    const auto does_the_same = [&](const PlannedStep& earlier) {
      return earlier.kind == StepKind::write && earlier.paths == steps.back().paths && !earlier.paths.empty();
    };
    if (wish.kind == Wish::Kind::write && std::any_of(steps.begin(), steps.end() - 1, does_the_same)) {
      steps.pop_back();
    } else if (has_several && wish.kind != Wish::Kind::run && wish.kind != Wish::Kind::rename_inside) {
      steps.back().thought = prompt("thought.part", fmt::arg("clause", wish.clause));
    }
  }
  return steps;
}

}  // namespace automata
