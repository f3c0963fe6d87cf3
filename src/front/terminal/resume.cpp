#include "automata/conversations.hpp"
#include "automata/error.hpp"
#include "front/terminal/commands.hpp"
#include "front/terminal/output/output.hpp"
#include "front/terminal/questions.hpp"
#include "os/tty.hpp"

namespace automata::terminal {

std::string conversation_to_resume(const Settings& settings, const Resume& resume,
                                   const std::stop_token& stop) {
  if (resume.kind == Resume::Kind::none) return "";
  if (resume.kind == Resume::Kind::by_id) return resume.id;
  const Words words(settings.language);
  const std::vector<ConversationInfo> stored = list_conversations(settings);
  if (stored.empty()) throw UsageError(words(phrase::kNothingToResume));
  if (resume.kind == Resume::Kind::latest) return stored.front().id;

  const bool can_pick = is_terminal(kStdin) && can_ask();
  Lines list;
  for (const ConversationInfo& conversation : stored) {
    Line line(can_pick ? fmt::format("{:3}  ", list.size() + 1) : "", kCyan);
    line.add(fmt::format("{}  {}  ", conversation.id,
                         format_time("%Y-%m-%d %H:%M", conversation.updated, settings.timezone)),
             kDim);
    list.push_back(line.add(abridged(conversation.title, 200)));
  }
  write_to_stderr(list);
  if (!can_pick) throw UsageError(words(phrase::kPickNeedsTerminal));
  while (const auto typed = ask_for_line(words(phrase::kPick, stored.size()), words, stop)) {
    if (const auto number = parse_choice(*typed, stored.size())) return stored[*number - 1].id;
  }
  throw Cancelled();
}

}  // namespace automata::terminal
