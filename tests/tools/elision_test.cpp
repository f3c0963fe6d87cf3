#include "tools/files/diff.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace automata {
namespace {

std::string python_steps(int first, int last) {
  std::string text;
  for (int step = first; step <= last; ++step)
    text += fmt::format("def step{0}():\n    return {0}\n\n", step);
  return text;
}

TEST(Elision, IsARemarkWhereLinesWere) {
  const std::string before = python_steps(1, 20);
  for (const char* remark :
       {"# ... rest of the code unchanged ...", "# 以下は変更なし", "# le reste ne change pas", "...",
        "# (other steps as before)", "#...", "... (remaining functions)", "pass  # as before"}) {
    EXPECT_TRUE(find_elision("s.py", before, fmt::format("def step1():\n    return 0\n\n{}\n", remark)))
        << remark;
    EXPECT_TRUE(find_elision("s.py", before, fmt::format("{}\n{}", remark, python_steps(20, 20)))) << remark;
  }
  EXPECT_TRUE(find_elision("s.py", before, python_steps(1, 1) + "# the others\n" + python_steps(21, 21)));
  EXPECT_TRUE(find_elision("s.py", python_steps(1, 2), "# ... existing code ...\n" + python_steps(3, 9)));
  EXPECT_TRUE(find_elision("a.js", "function f() {\n  a();\n  b();\n}\n", "function f() { /* ... */ }\n"));
  EXPECT_TRUE(find_elision("a.md", "# A\none\ntwo\nthree\nfour\n", "# A\n（以下省略）\n"));
  EXPECT_TRUE(find_elision("a.html", "<ul>\n<li>a\n<li>b\n<li>c\n</ul>\n", "<ul>\n<!-- items -->\n</ul>\n"));
}

TEST(Elision, IsNotADeletionARewriteOrANewComment) {
  const std::string before = python_steps(1, 20);
  for (const std::string& after :
       {python_steps(1, 1), std::string(), before + "# ... more to come ...\n", "# Steps\n" + before,
        std::string("#!/usr/bin/env python\n# One for all\n\ndef step(n):\n    return n\n"),
        python_steps(1, 18) + "# def step19():\n#     return 19\n# def step20():\n#     return 20\n",
        python_steps(11, 20) + "# The early ones\n" + python_steps(1, 10)}) {
    EXPECT_FALSE(find_elision("s.py", before, after)) << after;
  }
  EXPECT_FALSE(find_elision("a.md", "# A\none\ntwo\nthree\nfour\n", "# A\n# B\n"));
  EXPECT_FALSE(find_elision("a.h", "int a;\nint b;\nint c;\nint d;\nint e;\n", "#pragma once\n"));
  EXPECT_FALSE(find_elision("a.js", "f({\n  a,\n  b,\n  c,\n  d,\n  e\n})\n", "f({\n  ...all\n})\n"));
}

}  // namespace
}  // namespace automata
