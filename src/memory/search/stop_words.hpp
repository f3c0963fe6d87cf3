#pragma once

#include <string_view>

namespace automata::memory {

/// Left out of queries. They are indexed, so that the list can change without a new index.
inline constexpr std::string_view kStopWords =
    "a about after again all also am an and any anything are as at be because been before being but by can "
    "could d did didn do does doesn doing don for from get got had has have having he hello her here hers "
    "hey hi him his how i if in into is isn it its just know let ll m many me mine much my no not now of "
    "off ok okay on or our ours out over please re recall remember s said say she should so some something "
    "t tell than thank thanks that the their them then there these they this those to told too up us user "
    "ve very was wasn we were what when where which while who whom whose why will with would yes you your "
    "yours 私 僕 俺 何 誰";

/// Particles, endings and greetings. A pair of hiragana that stands anywhere in this counts as grammar.
inline constexpr std::string_view kJapaneseGrammar =
    "ですか ですね ですよ でした でしょう ますか ました ません ましょう ください だった だっけ だろう "
    "ったっけ している していた しています ってる ってた してる してた される された させて する した "
    "しない なかった ある あった あります いる いた なる なった できる たい かな から まで より けど ので "
    "のは のが のを のに には では とは にも でも への との について という こと もの これ それ あれ この "
    "その あの ここ そこ いつ どこ どれ どの どう どんな なに なん なぜ だれ いくつ いくら はい はど はな "
    "はだ をし がい がで にし んだ んで えて ありがとう おはよう こんにちは こんばんは おやすみ よろしく "
    "ございます";

/// After a kanji these are particles, and no part of its word.
inline constexpr std::string_view kJapaneseParticles = "は が を に の と で も へ や か だ な っ し";

}  // namespace automata::memory
