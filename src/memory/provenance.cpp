#include "memory/provenance.hpp"

#include <algorithm>
#include <map>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata::memory {
namespace {

// [ID] "TEXT", or [ID] LABEL: "EXCERPT". Empty for any other line.
std::optional<MemoryRef> ref_in_line(std::string_view line, Contact contact) {
  constexpr std::string_view kEllipsis = "…";
  const std::size_t end = line.find("] ");
  if (!line.starts_with('[') || end == std::string_view::npos) return std::nullopt;
  const Json quoted = parse_json(line.substr(std::min(line.find(" \"", end), line.size()))).value_or(Json());
  MemoryRef ref{contact, std::string(line.substr(1, end - 1))};
  if (!quoted.is_string()) return ref;
  std::string_view text = quoted.get_ref<const std::string&>();
  consume(text, kEllipsis);
  if (text.ends_with(kEllipsis)) text.remove_suffix(kEllipsis.size());
  ref.texts.emplace_back(text);
  return ref;
}

void add_strings(const Json& value, std::vector<std::string>& strings) {
  if (value.is_string()) strings.emplace_back(trim(value.get_ref<const std::string&>()));
  if (!value.is_structured()) return;
  for (const Json& part : value) add_strings(part, strings);
}

// One whose line has been erased since is no longer shown.
void add_shown(const Json& ids, std::string_view text, Contact contact, std::vector<MemoryRef>& refs) {
  if (ids.empty()) return;
  for (const std::string_view line : split_lines(text)) {
    std::optional<MemoryRef> ref = ref_in_line(line, contact);
    if (ref && std::count(ids.begin(), ids.end(), ref->id) > 0) refs.push_back(*std::move(ref));
  }
}

}  // namespace

std::string without_lines(std::string_view text, const std::function<bool(const MemoryRef&)>& is_unwanted) {
  const std::vector<std::string_view> lines = split_lines(text);
  std::string kept;
  for (std::size_t at = 0; at < lines.size();) {
    kept += lines[at++];  // A list has a heading.
    const std::size_t first = at;
    const std::size_t size = kept.size();
    for (; at < lines.size(); ++at) {
      const std::optional<MemoryRef> ref = ref_in_line(lines[at], Contact::in_view);
      if (!ref) break;
      if (!is_unwanted(*ref)) kept += lines[at];
    }
    if (at > first && kept.size() == size) kept += prompt("memory.profile_empty") + "\n";
  }
  return kept;
}

std::vector<MemoryRef> refs_in(std::span<const Entry> turn) {
  std::vector<MemoryRef> refs;
  std::map<std::string, Json> arguments;
  for (const Entry& item : turn) {
    if (const auto* asked = item.as<entry::Prompt>()) {
      add_shown(member(asked->details, kPinnedIds), asked->context, Contact::in_view, refs);
      add_shown(member(asked->details, kRecalledIds), asked->context, Contact::recalled, refs);
    }
    if (const auto* response = item.as<entry::Response>()) {
      arguments.clear();
      for (const ToolCall& call : response->message.calls) arguments[call.id] = call.arguments;
    }
    const auto* result = item.as<entry::Result>();
    if (result == nullptr) continue;
    add_shown(member(result->details, kRecalledIds), result->text, Contact::recalled, refs);
    for (const Json& id : member(result->details, kChangedIds))
      refs.push_back({Contact::in_view, text_or_json(id)});
    for (const Json& id : member(result->details, kSavedIds)) {
      refs.push_back({Contact::told, text_or_json(id)});
      add_strings(arguments[result->call_id], refs.back().texts);
    }
  }
  return refs;
}

std::string encode_refs(const std::vector<MemoryRef>& refs) {
  Json contacts = Json::object();
  for (const MemoryRef& ref : refs)
    contacts[ref.id] = std::max(contacts.value(ref.id, 0), static_cast<int>(ref.contact));
  return dump(contacts);
}

std::vector<MemoryRef> decode_refs(std::string_view stored) {
  const Json contacts = parse_json(stored).value_or(Json());
  std::vector<MemoryRef> refs;
  for (const auto& item : contacts.items())
    refs.push_back({static_cast<Contact>(std::clamp(count_at(contacts, item.key()), 0, 3)), item.key()});
  return refs;
}

}  // namespace automata::memory
