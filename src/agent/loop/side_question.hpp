#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

// The model settles what words alone only suggest. Each question is one side request on the conversation's
// own prefix, and leaves no entry. Without a clear reply, the caller leaves things as they are.
namespace automata {

class ContextKeeper;

/// The one of `choices` that the model takes. It is held to `opening` and then one of them, since a weak
/// model chooses better in a sentence than by a word. Empty if the reply is none of them, or the server
/// fails. Throws only Cancelled.
std::string ask_to_choose(ContextKeeper& context, const std::string& question, const std::string& opening,
                          const std::vector<std::string>& choices, const std::stop_token& stop);

/// As ask_to_choose.
using AskYesOrNo = std::function<std::optional<bool>(const std::string& question)>;
AskYesOrNo side_questions(ContextKeeper& context, std::stop_token stop);

/// Only the bare word counts, since "No idea" and "No, it has changed" are no "no".
std::optional<bool> read_yes_or_no(std::string_view reply);

}  // namespace automata
