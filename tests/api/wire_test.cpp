#include "api/wire.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace automata {
namespace {

// No field has its default.
std::vector<Event> one_event_of_each_kind() {
  const auto time = std::chrono::system_clock::from_time_t(1'800'000'000);
  const std::vector<FileChange> changes = {{"a", FileChange::Kind::created},
                                           {"b", FileChange::Kind::deleted}};
  return {event::Preparing{event::Preparing::Stage::downloading, "m", 5'000'000'000, 9'000'000'000},
          event::ConversationStarted{"id", "題名", "/folder"},
          event::RequestStarted{event::RequestStarted::Purpose::title},
          event::Prefill{1, 2},
          event::Reasoning{"r"},
          event::Text{"t\n\x1b"},
          event::CallDraft{"name", "text", 2},
          event::ReplyDiscarded{"why"},
          event::ReplyFinished{{1, 2, 3, 4.5}, 6},
          event::ToolStarted{"id", "name", "subject", {{"path", "a"}}, true},
          event::ToolOutput{"id", "text"},
          event::ToolFinished{"id", "name", false, "result", "summary", "diff", changes},
          event::Plan{{{"one", PlanItem::State::done}, {"two", PlanItem::State::active}}},
          event::Steered{"s"},
          event::Notice{event::Notice::Level::debug, "n"},
          event::TurnFinished{{Outcome::Status::limited,
                               "answer",
                               "reason",
                               changes,
                               "make",
                               {CheckReport::State::could_not_run, "make test", "cause", 3}}},
          event::Nested{"id", event::ToolFinished{"inner", "grep"}},
          event::TurnStarted{7, "text", {{"a.png", "in/a.png", 0}, {"b.pdf"}}, time},
          event::Announcement{"key", "text", "title", "urgent", time},
          event::AttemptStarted{2, 8},
          event::AttemptRestored{3}};
}

TEST(EventFromJson, GivesBackEveryKindOfEvent) {
  std::set<std::size_t> kinds;
  for (const Event& event : one_event_of_each_kind()) {
    const std::optional<Event> back = event_from_json(to_json(event));
    ASSERT_TRUE(back) << to_json(event).dump();
    EXPECT_EQ(to_json(*back).dump(), to_json(event).dump());
    kinds.insert(back->index());
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<Event>);
}

TEST(EventFromJson, PassesOverWhatIsNoEvent) {
  for (const char* text :
       {"null", "[]", R"({"type": "later"})", R"({"type": "nested", "event": {"type": "later"}})"})
    EXPECT_FALSE(event_from_json(Json::parse(text))) << text;
}

TEST(EventFromJson, KeepsItsKindWhateverTheFieldsHold) {
  const Json odd = Json::parse(R"([null, true, -1, 1e300, 18446744073709551615, "x", [1, {}], {"a": []}])");
  std::mt19937 random(7);
  for (int round = 0; round < 20; ++round) {
    for (const Event& event : one_event_of_each_kind()) {
      Json json = to_json(event);
      for (const auto& field : json.items()) {
        if (field.key() != "type" && field.key() != "event") field.value() = odd[random() % odd.size()];
      }
      EXPECT_EQ(event_from_json(json).value().index(), event.index()) << json.dump();
    }
  }
}

}  // namespace
}  // namespace automata
