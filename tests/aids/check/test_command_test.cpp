#include "aids/check/test_command.hpp"

#include <gmock/gmock.h>

#include "support/scratch_project.hpp"

namespace automata {
namespace {

TEST(TestCommand, KnowsRunnersHoweverTheyAreStarted) {
  for (const char* command :
       {"pytest", "python3 -m pytest -q tests/test_a.py::test_b", "uv run pytest",
        ".venv/bin/python -m unittest", "CI=1 npm test", "npm run build", "npx jest", "node --test",
        "python3 test_calc.py", "cargo test --lib", "go test ./... 2>&1", "make", "make -j4 check",
        "cd web && yarn test", "cmake --build build && ctest"})
    EXPECT_TRUE(is_test_command(command)) << command;
}

TEST(TestCommand, IsNothingThatDoesMoreOrHidesItsStatus) {
  for (const char* command :
       {"", "cd src", "A=1", "-q", "python3", "python3 app.py", "npm install", "npm run deploy",
        "cargo publish", "make test deploy", "cmake --build build --target install", "pytest | tail",
        "pytest || true", "pytest; ls", "pytest > log", "pytest && git push", "pytest $(ls)", "npx jest -u",
        "cargo clippy --fix"})
    EXPECT_FALSE(is_test_command(command)) << command;
}

TEST(TestCommand, IsTakenFromARequestOnlyWhereItIsQuoted) {
  EXPECT_EQ(test_command_in("Why does `npm test` fail in `a.js`?"), "npm test");
  EXPECT_EQ(test_command_in("I get this:\r\n$ cargo test\r\nerror"), "cargo test");
  EXPECT_EQ(test_command_in("```sh\nmake check\n```"), "make check");
  EXPECT_EQ(test_command_in("Not `pytest`, but `make test`"), "make test");
  EXPECT_EQ(test_command_in("pytest fails for me\nmake\nit work"), "");
  EXPECT_EQ(test_command_in("Never run `make deploy` or `rm -rf build`."), "");
}

TEST(TestCommand, HasOneIdentityWhateverItPrints) {
  EXPECT_EQ(command_identity("python3 -m pytest -q --tb=short"), command_identity("pytest -v 2>&1"));
  EXPECT_EQ(command_identity("npm run test"), command_identity("npm test"));
  EXPECT_NE(command_identity("pytest tests/test_a.py"), command_identity("pytest"));
  EXPECT_NE(command_identity("cd web && npm test"), command_identity("npm test"));
}

std::string command_for(const ScratchProject::Files& files) {
  const ScratchProject project(files);
  return project_test_command(project.workspace, project.paths());
}

TEST(TestCommand, IsFoundFromTheProject) {
  EXPECT_EQ(command_for({{"Cargo.toml", ""}}), "cargo test");
  EXPECT_EQ(command_for({{"go.mod", ""}}), "go test ./...");
  EXPECT_EQ(command_for({{"package.json", R"({"scripts": {"test": "jest"}})"}}), "npm test");
  EXPECT_EQ(command_for({{"package.json", R"({"scripts": {"test": "jest"}})"}, {"yarn.lock", ""}}),
            "yarn test");
  EXPECT_EQ(command_for({{"Makefile", "all:\n\ncheck: all\n"}}), "make check");
  EXPECT_EQ(command_for({{"a.test.js", "require('node:test')"}}), "node --test");
  EXPECT_EQ(command_for({{"manage.py", ""}, {"app/tests.py", ""}}), "python3 manage.py test");
}

TEST(TestCommand, IsEmptyWithoutTests) {
  EXPECT_EQ(command_for({}), "");
  EXPECT_EQ(command_for({{"a.py", ""}, {"Makefile", "all:\n"}}), "");
  EXPECT_EQ(command_for({{"package.json", R"({"scripts": {"test": "echo no test specified"}})"}}), "");
  EXPECT_EQ(command_for({{"package.json", "{"}}), "");
}

TEST(TestCommand, UsesPytestOnlyIfItIsInstalledAndWouldFindTheTests) {
  const std::pair<std::string, std::string> environment{".venv/pyvenv.cfg", ""};
  const std::pair<std::string, std::string> pytest{".venv/bin/pytest", ""};
  EXPECT_THAT(command_for({environment, pytest, {"test_a.py", ""}}),
              testing::StartsWith("python3 -m pytest"));
  EXPECT_EQ(command_for({environment, pytest, {"tests.py", ""}}), "python3 -m unittest");
  EXPECT_EQ(command_for({environment, {"tests/test_a.py", ""}}), "python3 -m unittest discover -s tests");
}

}  // namespace
}  // namespace automata
