#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

namespace automata {

class ContextKeeper;

/// Has the model settle what words alone only suggest. Empty if its reply is neither yes nor no, or the
/// server fails: the caller then leaves things as they are. Throws only Cancelled.
using AskYesOrNo = std::function<std::optional<bool>(const std::string& question)>;

/// Each question is one side request on the conversation's own prefix, and leaves no entry.
AskYesOrNo side_questions(ContextKeeper& context, std::stop_token stop);

/// Only the bare word counts, since "No idea" and "No, it has changed" are no "no".
std::optional<bool> read_yes_or_no(std::string_view reply);

}  // namespace automata
