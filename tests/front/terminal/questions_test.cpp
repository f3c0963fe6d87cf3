#include "front/terminal/questions.hpp"

#include <gmock/gmock.h>

namespace automata::terminal {
namespace {

TEST(Questions, ThoseOfTheCheckHaveTheirOwnWords) {
  const Words words{};
  EXPECT_EQ(question_prompt({Question::Kind::slow_check, "make test"}, words),
            words(phrase::kConfirmSlowCheck));
  EXPECT_EQ(question_prompt({Question::Kind::set_aside, "make test"}, words),
            words(phrase::kConfirmSetAside));
}

}  // namespace
}  // namespace automata::terminal
