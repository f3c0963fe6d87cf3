// The samples are cut from what pytest, Python 3.11, Node.js 20, cargo, Go and GNU make print.
#include "aids/check/test_output.hpp"

#include <gmock/gmock.h>

#include "base/unicode.hpp"

namespace automata {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr auto kPytestOutput =
    R"(FF.                                                                      [100%]
=================================== FAILURES ===================================
__________________________________ T.test_add __________________________________
test_calc.py:5: in test_add
    self.assertEqual(add(1,2),3)
E   AssertionError: -1 != 3
------------------------------ Captured log call -------------------------------
ERROR    root:test_calc.py:9 boom
=========================== short test summary info ============================
FAILED test_calc.py::T::test_add - AssertionError: -1 != 3
FAILED test_calc.py::T::test_err - TypeError: unsupported operand type(s) for...
2 failed, 1 passed in 0.05s
)";

constexpr auto kUnittestOutput = R"(F.
======================================================================
FAIL: test_add (test_calc.T.test_add)
----------------------------------------------------------------------
Traceback (most recent call last):
  File "/home/a/p/test_calc.py", line 5, in test_add
    self.assertEqual(add(1,2),3)
  File "/usr/lib/python3.11/unittest/case.py", line 873, in assertEqual
    assertion_func(first, second, msg=msg)
AssertionError: -1 != 3

----------------------------------------------------------------------
Ran 2 tests in 0.001s

FAILED (failures=1)
)";

constexpr auto kNodeOutput = R"(TAP version 13
# Subtest: adds
not ok 1 - adds
  ---
  duration_ms: 4.71772
  error: |-
    -1 !== 3
  stack: |-
    TestContext.<anonymous> (/home/a/p/calc.test.js:2:25)
    Test.runInAsyncScope (node:async_hooks:206:9)
  ...
ok 2 - zero
not ok 3 - later # TODO
# fail 1
)";

constexpr auto kNodeCrashOutput = R"(# ReferenceError: foo is not defined
not ok 1 - /home/a/p/calc.test.js
  ---
  failureType: 'testCodeFailure'
  exitCode: 1
  error: 'test failed'
)";

constexpr auto kCargoOutput = R"(   Compiling c v0.1.0 (/home/a/p)
test zero ... ok
test adds ... FAILED
thread 'adds' (2018) panicked at src/lib.rs:3:11:
  left: -1
stack backtrace:
   1: core::panicking::panic_fmt
             at /rustc/59807616e1fa/library/core/src/panicking.rs:80:14
test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.40s
)";

TEST(TestOutput, NamesTheFailingTestsWithoutWhatVariesBetweenRuns) {
  EXPECT_THAT(failures_in(kPytestOutput).items,
              ElementsAre("test_calc.py::T::test_add", "test_calc.py::T::test_err"));
  EXPECT_THAT(failures_in(kUnittestOutput).items, ElementsAre("test_add (test_calc.T.test_add)"));
  EXPECT_THAT(failures_in(kNodeOutput).items, ElementsAre("adds"));
  EXPECT_THAT(failures_in(kCargoOutput).items, ElementsAre(HasSubstr("adds")));
  EXPECT_THAT(failures_in("--- FAIL: TestAdd (0.00s)\nFAIL\nFAIL\tc\t0.003s\n").items,
              ElementsAre("TestAdd"));
  EXPECT_THAT(
      failures_in("[  FAILED  ] A.B (3 ms)\n[  FAILED  ] 1 test, listed below:\n[  FAILED  ] A.B").items,
      ElementsAre("A.B"));
  EXPECT_THAT(failures_in("FAILED s)").items, ElementsAre("s)"));
}

TEST(TestOutput, CodeThatDoesNotLoadIsWorseThanAnyFailingTests) {
  for (const char* output :
       {kNodeCrashOutput, "ERROR test_a.py\n!!! Interrupted: 1 error during collection !!!",
        "ERROR: test_a (unittest.loader._FailedTest.test_a)", "error[E0425]: cannot find function `y`",
        "FAIL\tc [build failed]"}) {
    EXPECT_TRUE(failures_in(kPytestOutput).are_fewer_than(failures_in(output))) << output;
    EXPECT_FALSE(failures_in(output).are_fewer_than(failures_in(kPytestOutput))) << output;
  }
}

TEST(TestOutput, AFailureIsOldOnlyIfItWasThereBefore) {
  const Failures before = failures_in("FAILED a\nFAILED b\n");
  EXPECT_TRUE(failures_in("FAILED b - other words\n").are_among(before));
  EXPECT_FALSE(failures_in("FAILED b\nFAILED c\n").are_among(before));
  EXPECT_FALSE(failures_in("Killed\n").are_among(before));
  EXPECT_TRUE(failures_in("a.c:9: error: no x").are_among(failures_in("a.c:12: error: no x")));
}

TEST(TestOutput, TheEssenceKeepsTheFaultAndItsPlace) {
  const auto essence = [](const char* output) { return essence_of(output, "/home/a/p", 1500); };
  EXPECT_THAT(essence(kPytestOutput),
              AllOf(HasSubstr("-1 != 3"), Not(HasSubstr("===")), Not(HasSubstr("100%"))));
  EXPECT_THAT(essence(kUnittestOutput), AllOf(HasSubstr("\"test_calc.py\", line 5"),
                                              Not(HasSubstr("case.py")), Not(HasSubstr("assertion_func"))));
  EXPECT_THAT(essence(kNodeOutput),
              AllOf(HasSubstr("(calc.test.js:2:25)"), Not(HasSubstr("node:")), Not(HasSubstr("zero"))));
  EXPECT_THAT(essence(kCargoOutput), AllOf(HasSubstr("src/lib.rs:3"), Not(HasSubstr("panicking"))));
}

TEST(TestOutput, ALongOneIsCutToItsFirstFailureAndItsEnd) {
  std::string filler;
  for (int line = 0; line < 500; ++line) filler += "処理しています\n";
  const std::string kept = essence_of(filler + "Error: first\n" + filler + "the end", "/p", 600);
  EXPECT_THAT(kept, AllOf(HasSubstr("Error: first"), testing::EndsWith("the end")));
  EXPECT_LE(kept.size(), 610U);
  EXPECT_TRUE(is_utf8(kept));
}

TEST(TestOutput, NamesWhatIsNotInstalled) {
  for (const char* output : {"E   ModuleNotFoundError: No module named 'nope'",
                             "/usr/bin/python3: No module named nope", "# Error: Cannot find module 'nope'",
                             "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'nope' imported",
                             "error: no matching package named `nope` found", "sh: 1: nope: not found",
                             "c.go:2:8: no required module provides package nope; to add it:",
                             "/usr/bin/bash: line 1: nope: command not found",
                             "make: nope: No such file or directory\nmake: *** [Makefile:2: test] Error 127"})
    EXPECT_EQ(missing_dependency(output), "nope") << output;
}

TEST(TestOutput, ARemarkIsNoMissingDependency) {
  for (const char* output :
       {kPytestOutput, "UserWarning: No module named 'ujson', using json", "AssertionError: user: not found",
        "SKIPPED [1] a.py:3: No module named 'yaml'", "E   KeyError: user: not found",
        "bash: line 1: data.txt: No such file or directory"})
    EXPECT_EQ(missing_dependency(output), "") << output;
}

TEST(TestOutput, TellsAWrongGuessAtTheCommandFromABrokenBuild) {
  EXPECT_TRUE(lacks_its_target("make: *** No rule to make target 'test'.  Stop."));
  EXPECT_TRUE(lacks_its_target("npm error Missing script: \"test\""));
  EXPECT_FALSE(lacks_its_target("make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop."));
}

TEST(TestOutput, ErrorLinesEndBeforeAPath) {
  EXPECT_THAT(error_lines_in("Traceback (most recent call last):\n"
                             "  File \"a.py\", line 1: x\n"
                             "KeyError: 'id'\n"
                             "decimal.InvalidOperation: [1]\n"
                             "SyntaxError: /home/a/site.json: Expected a name\n"
                             "Error [ERR_REQUIRE_ESM]: require() of it\n"
                             "usage: a.py [-h]\n"
                             "I get this error: why?\n"),
              ElementsAre("KeyError: 'id'", "decimal.InvalidOperation: [1]",
                          "SyntaxError:", "Error [ERR_REQUIRE_ESM]: require() of it"));
}

}  // namespace
}  // namespace automata
