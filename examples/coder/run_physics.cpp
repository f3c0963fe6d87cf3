// Has the agent simulate a throw, and checks what it computed against the exact parabola.
// The model's code runs only in the agent's sandbox: this program reads nothing but the table that it leaves.
#include <algorithm>
#include <automata/agent.hpp>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <numbers>
#include <optional>
#include <sstream>
#include <string>

namespace {

constexpr auto kTask =
    "Write throw.py, which steps a ball thrown from the ground at 20 m/s and 30 degrees through time "
    "until it lands, with no drag, and saves each step as a line t,x,y in trajectory.csv. Run it.";
constexpr double kSpeed = 20;
constexpr double kAngle = std::numbers::pi / 6;
constexpr double kGravity = 9.81;
constexpr double kTolerance = 0.01;  // Of the range.
constexpr int kFewestPoints = 10;
constexpr int kTries = 3;

struct Point {
  double t = 0;
  double x = 0;
  double y = 0;
};

Point exact_at(double t) {
  return {t, kSpeed * std::cos(kAngle) * t, (kSpeed * std::sin(kAngle) * t) - (kGravity * t * t / 2)};
}

std::optional<Point> parse_point(std::string line) {
  std::ranges::replace(line, ',', ' ');
  Point point;
  if (std::istringstream(line) >> point.t >> point.x >> point.y) return point;
  return std::nullopt;
}

struct Verdict {
  bool passed = false;
  std::string text;
};

Verdict check(const std::filesystem::path& table) {
  if (!std::filesystem::is_regular_file(table)) return {false, "There is no trajectory.csv."};
  std::ifstream file(table);
  int points = 0;
  double worst = 0;
  Point last;
  for (std::string line; std::getline(file, line);) {
    const std::optional<Point> point = parse_point(line);
    if (!point) continue;  // Such as the header.
    const Point exact = exact_at(point->t);
    worst = std::max(worst, std::hypot(point->x - exact.x, point->y - exact.y));
    last = *point;
    ++points;
  }
  if (points < kFewestPoints) return {false, "trajectory.csv has too few lines of the form t,x,y."};
  const double range = exact_at(2 * kSpeed * std::sin(kAngle) / kGravity).x;
  std::ostringstream text;
  text << "The ball lands at " << last.x << " m, and exactly at " << range << " m. Its " << points
       << " points are up to " << worst << " m off the exact path; " << kTolerance * range
       << " m is allowed.";
  return {std::max(worst, std::abs(last.x - range)) <= kTolerance * range, text.str()};
}

// The model's own words could hold escape sequences, so only the names of its tools are shown.
void show(const automata::Event& happened) {
  if (const auto* call = std::get_if<automata::event::ToolFinished>(&happened))
    std::cerr << automata::Json(call->name) << (call->ok ? " done\n" : " failed\n");
}

bool solve() {
  automata::Agent agent(automata::load_settings(), {.on_event = show});
  std::string request = kTask;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const automata::Outcome outcome = agent.run(request);
    if (outcome.status == automata::Outcome::Status::failed) throw automata::Error(outcome.reason);
    const Verdict verdict = check(agent.conversation().folder / "trajectory.csv");
    std::cout << (verdict.passed ? "PASS: " : "FAIL: ") << verdict.text << '\n' << std::flush;
    if (verdict.passed) return true;
    request = verdict.text + " Fix throw.py, and run it again.";
  }
  return false;
}

}  // namespace

int main() {
  try {
    return solve() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 2;
  }
}
