#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

// Reads what test runners and compilers print.
namespace automata {

struct Failures {
  /// The failing tests; or, where none is named, the lines that report an error, without their numbers.
  std::set<std::string> items;
  bool are_tests = false;

  bool are_among(const Failures& others) const;
  /// Tests that run and fail are nearer to passing than a build that fails.
  bool are_fewer_than(const Failures& others) const;
};

Failures failures_in(std::string_view output);

/// Without passing tests, decoration and the frames of libraries, and cut to the first failure and the end.
/// `root` is taken off paths.
std::string essence_of(std::string_view output, const std::string& root, std::size_t max_bytes);

/// The lines that open as errors do, such as "KeyError: 'id'", up to any path, which differs between
/// machines.
std::vector<std::string_view> error_lines_in(std::string_view text);

/// The module or program that the output says is not installed, if any.
std::string missing_dependency(std::string_view output);

/// Whether the runner says that the project has no such script, target or manifest.
bool lacks_its_target(std::string_view output);

}  // namespace automata
