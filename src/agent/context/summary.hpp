#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "agent/history/conversation.hpp"

namespace automata {

/// The first entry to keep as it is, so that what is kept takes at most `keep_tokens`, and no call is parted
/// from its result. Empty when a summary would stand for nothing new.
std::optional<std::int64_t> choose_cut(const Conversation& conversation, int keep_tokens);

/// The message that stands for the entries before `keep_from`: the model's account, and beside it what must
/// not depend on a weak model's memory: the finished requests, the plan, the files attached earlier, and the
/// current request word for word, with its attachments.
entry::Summary make_summary(const Conversation& conversation, const Settings& settings,
                            std::int64_t keep_from, std::string account, std::size_t list_bytes);

/// Takes about that many tokens out of the messages, for a summary that has to fit after an overflow.
void shorten(std::vector<Message>& messages, int tokens);

}  // namespace automata
