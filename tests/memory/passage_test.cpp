#include "memory/forget/passage.hpp"

#include <gtest/gtest.h>

#include <random>

#include "memory/provenance.hpp"
#include "memory/search/terms.hpp"

namespace automata::memory {
namespace {

std::string without_statement(std::string_view said, std::string_view text) {
  Passage passage(text);
  Statement(said).cut_from(passage);
  return passage.joined("#");
}

TEST(ContentWords, AreStemsAndRunsOfOneScript) {
  EXPECT_EQ(content_words(fold_for_search("The user's cats lived here")), (Words{"cat", "liv"}));
  EXPECT_EQ(content_words(fold_for_search("ユーザーの暗証番号は９０８２です")), (Words{"9082", "暗証番号"}));
  EXPECT_EQ(content_words("合言葉はひらけごまです"), (Words{"ひらけごま", "合言葉"}));
}

TEST(Statement, IsCutInTheFewestClauses) {
  constexpr auto kPin = "The user's locker PIN is 9082";
  EXPECT_EQ(without_statement(kPin, "Hi, my PIN is 9082 and I like tea."), "Hi, # and I like tea.");
  EXPECT_EQ(without_statement(kPin, "I changed my PIN. It is 9082. Bye"), "#. Bye");
  EXPECT_EQ(without_statement("Lives in Nara", "Hello. I live in Nara"), "Hello. #");
}

TEST(Statement, IsNotWhatOnlySharesWords) {
  for (const char* other : {"My locker PIN is 1234", "The port is 9082", "My PIN is 19082"})
    EXPECT_EQ(without_statement("The user's locker PIN is 9082", other), other);
  EXPECT_EQ(without_statement("Lives in Nara", "My sister lives in Nara"), "My sister lives in Nara");
}

TEST(Passage, GivesBackAnyTextThatIsNotCut) {
  const std::vector<std::string> pieces = {"a", ". ", "\n", "、", " and ", "猫", "は", "\xff", " ", "1,2"};
  std::mt19937 random(7);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    for (std::size_t count = random() % 12; count > 0; --count) text += pieces[random() % pieces.size()];
    EXPECT_EQ(Passage(text).joined("#"), text);
  }
}

TEST(Provenance, KeepsTheClosestContactOfEachMemory) {
  const std::vector<MemoryRef> refs =
      decode_refs(encode_refs({{Contact::told, "7"}, {Contact::in_view, "7"}}));
  ASSERT_EQ(refs.size(), 1U);
  EXPECT_EQ(refs[0].id, "7");
  EXPECT_EQ(refs[0].contact, Contact::told);
  EXPECT_TRUE(decode_refs("").empty());
}

}  // namespace
}  // namespace automata::memory
