#include "model/client/call_assembler.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "model/calls/json_repair.hpp"
#include "model/client/server_errors.hpp"

namespace automata {
namespace {

bool is_whole_object(std::string_view text) { return trim(text).ends_with('}') && parse_json(text); }

// Whatever their layout, and the order of their keys.
bool are_same_arguments(std::string_view left, std::string_view right) {
  if (!is_whole_object(left) || !is_whole_object(right)) return false;
  return nlohmann::json(*parse_json(left)) == nlohmann::json(*parse_json(right));
}

}  // namespace

// A piece can look like a fresh start and be none, as in {"a": and {"a":1}. Then all of them together parse.
const std::string& CallAssembler::Draft::text() const {
  return latest.size() == arguments.size() || parse_json(arguments) ? arguments : latest;
}

// Servers send all that there is so far with each piece, or the whole again at the end, or "{}" before or
// after the real arguments.
std::string CallAssembler::Draft::add_arguments(const std::string& piece) {
  arguments += piece;
  if (!latest.empty() && trim(piece).starts_with('{')) {
    if (piece.starts_with(latest)) return piece.substr(std::exchange(latest, piece).size());
    if (trim(latest) == "{}") return latest = piece;
    if (is_whole_object(latest)) {
      if (trim(piece) == "{}" || are_same_arguments(latest, piece)) return "";
      has_second_object = true;
    }
  }
  latest += piece;
  return piece;
}

event::CallDraft CallAssembler::add(const Json& element, bool first_in_list) {
  const Json& function = element.contains("function") ? member(element, "function") : element;
  const Json& arguments = member(function, "arguments");
  const Piece piece{member(element, "index"), text_at(element, "id"), text_at(function, "name"),
                    arguments.is_structured() ? dump(arguments) : text_at(function, "arguments")};

  Draft* draft = draft_continued_by(piece, first_in_list);
  if (draft == nullptr) {
    if (drafts_.size() == kMaxCallsInReply) throw OutputRejected(kTooManyCalls);
    draft = &drafts_.emplace_back(Draft{{piece.index, piece.id}});
  }
  if (draft->id.empty()) draft->id = piece.id;
  if (std::string name = continued_name(*draft, piece); !name.empty()) draft->name = std::move(name);
  return {draft->name, draft->add_arguments(piece.arguments), static_cast<int>(draft - drafts_.data())};
}

// Some servers give every call the same index, or none; others give every piece a fresh id, or a fresh index.
CallAssembler::Draft* CallAssembler::draft_continued_by(const Piece& piece, bool first_in_list) {
  const auto last_where = [&](const auto& matches) {
    const auto found = std::find_if(drafts_.rbegin(), drafts_.rend(), matches);
    return found == drafts_.rend() ? nullptr : &*found;
  };
  const auto has_index = [&](const Draft& known) {
    return piece.index.is_null() || known.index == piece.index;
  };
  Draft* draft = last_where(
      [&](const Draft& known) { return has_index(known) && !piece.id.empty() && known.id == piece.id; });
  if (draft == nullptr) draft = last_where(has_index);
  if (draft != nullptr) {
    if (piece.name.empty() || draft->name.empty()) return draft;
    return !first_in_list || starts_another(*draft, piece) ? nullptr : draft;
  }
  if (drafts_.empty() || is_whole_object(drafts_.back().latest)) return nullptr;
  Draft& last = drafts_.back();
  const bool begins_call =
      !piece.name.empty() && (piece.arguments.empty() || piece.arguments.starts_with('{'));
  const bool is_same = piece.id.empty() ? piece.name.empty() : piece.id == last.id;
  if (begins_call || !is_same) return nullptr;
  last.index = piece.index;
  return &last;
}

// Both have a name.
bool CallAssembler::starts_another(const Draft& draft, const Piece& piece) const {
  const bool begins_arguments = piece.arguments.empty() || piece.arguments.starts_with('{');
  const bool is_whole = is_whole_object(draft.latest);
  // An id that is new with each piece is no sign of a new call, while this one's arguments are open.
  const bool is_open = !draft.latest.empty() && !is_whole;
  if (!piece.id.empty() && !draft.id.empty() && piece.id != draft.id)
    return piece.name != draft.name || !is_open || begins_arguments;
  if (piece.name != draft.name) return !is_open && continued_name(draft, piece).empty();
  if (!is_whole || !piece.arguments.starts_with('{')) return false;
  if (piece.index.is_null() && piece.id.empty()) return true;
  return trim(draft.latest) != "{}" && !are_same_arguments(draft.latest, piece.arguments);
}

// Empty unless the piece brings more of the name.
std::string CallAssembler::continued_name(const Draft& draft, const Piece& piece) const {
  if (draft.name.empty()) return piece.name;
  if (piece.name.empty() || !draft.arguments.empty()) return "";
  for (std::string name : {draft.name + piece.name, piece.name}) {
    const auto begins_tool = [&](const std::string& tool) { return tool.starts_with(name); };
    if (name.starts_with(draft.name) && std::ranges::any_of(tools_, begins_tool)) return name;
  }
  return "";
}

// One id alone does not make one call, since some servers give all calls the same.
std::vector<const CallAssembler::Draft*> CallAssembler::without_repeats() const {
  std::vector<const Draft*> kept;
  for (const Draft& draft : drafts_) {
    const auto same = std::ranges::find_if(kept, [&](const Draft* known) {
      return !draft.id.empty() && known->id == draft.id && known->name == draft.name &&
             (draft.text().starts_with(known->text()) || are_same_arguments(known->text(), draft.text()));
    });
    if (same == kept.end()) {
      kept.push_back(&draft);
    } else {
      *same = &draft;
    }
  }
  return kept;
}

bool CallAssembler::is_garbled() const {
  return std::ranges::any_of(drafts_, [](const Draft& draft) {
    if (draft.name.empty()) return !trim(draft.arguments).empty();
    return draft.name.find_first_of("[]{}\"") != std::string::npos ||
           (draft.has_second_object && !parse_json(draft.text()));
  });
}

bool CallAssembler::is_unfinished() const {
  return !drafts_.empty() && call_from_text("", drafts_.back().text()).fault == ToolCall::Fault::cut_off;
}

std::vector<ToolCall> CallAssembler::finish(bool repair) const {
  std::vector<ToolCall> calls;
  for (const Draft* draft : without_repeats()) {
    if (!draft->name.empty()) {
      calls.push_back(call_from_text(draft->name, draft->text(), repair));
    } else if (!trim(draft->arguments).empty()) {
      throw PassingFailure("The model server sent a tool call with no name.",
                           PassingFailure::Cause::misframed);
    }
  }
  return calls;
}

}  // namespace automata
