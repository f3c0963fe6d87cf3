#include "front/terminal/input/keys.hpp"

#include <gmock/gmock.h>

#include "texts.hpp"

namespace automata::terminal {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(KeyDecoder, NamesKeysByWhatTheyDo) {
  EXPECT_THAT(KeyDecoder().feed("あ\033[D\033OA\033[1;5C\033\r\n\r"),
              ElementsAre(Key{Key::Kind::text, "あ"}, Key{Key::Kind::left}, Key{Key::Kind::up},
                          Key{Key::Kind::word_right}, Key{Key::Kind::new_line}, Key{Key::Kind::new_line},
                          Key{Key::Kind::enter}));
}

TEST(KeyDecoder, DropsUnknownSequencesAndBadBytes) {
  EXPECT_THAT(KeyDecoder().feed("\033[15~\033[?1;2c\xFFx"), ElementsAre(Key{Key::Kind::text, "x"}));
}

TEST(KeyDecoder, KeepsCtrlCAfterAStrayEscape) {
  EXPECT_THAT(KeyDecoder().feed("\033\x03"), ElementsAre(Key{Key::Kind::interrupt}));
}

TEST(KeyDecoder, ForgetsALoneEscapeWhenTold) {
  KeyDecoder decoder;
  EXPECT_THAT(decoder.feed("\033"), IsEmpty());
  EXPECT_TRUE(decoder.is_mid_key());
  decoder.drop_partial_key();
  EXPECT_THAT(decoder.feed("b"), ElementsAre(Key{Key::Kind::text, "b"}));
}

TEST(KeyDecoder, TakesAPasteAsTextWithLineFeeds) {
  EXPECT_THAT(KeyDecoder().feed("\033[200~a\r\nb\rc\x03\033[A\033[201~"),
              ElementsAre(Key{Key::Kind::paste, "a\nb\nc\x03\033[A"}));
}

TEST(KeyDecoder, RefusesAPasteOverTheLimitWhole) {
  const auto paste = [](std::size_t size) {
    return KeyDecoder().feed("\033[200~" + std::string(size, 'x') + "\033[201~\r");
  };
  EXPECT_EQ(paste(kMaxInputBytes).front().text.size(), kMaxInputBytes);
  EXPECT_THAT(paste(kMaxInputBytes + 1), ElementsAre(Key{Key::Kind::paste_too_long}, Key{Key::Kind::enter}));
}

TEST(KeyDecoder, GivesTheSameKeysForAnySplit) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const std::string bytes = random_text({"a", "確", "👍", "\xE3", "\x80", "\r", "\n", "\033", "[", "O", "D",
                                           "1;5", "\033[200~", "\033[201~", "\033[3~", "\033\033[C", "\x7f"},
                                          40, random);
    KeyDecoder decoder;
    std::vector<Key> keys;
    for (const std::string_view chunk : random_chunks(bytes, random)) {
      for (const Key& key : decoder.feed(chunk)) keys.push_back(key);
    }
    ASSERT_EQ(keys, KeyDecoder().feed(bytes)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace automata::terminal
