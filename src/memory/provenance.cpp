#include "memory/provenance.hpp"

#include <algorithm>
#include <map>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata::memory {
namespace {

// Of the lines under a heading; none for any other line.
Contact contact_under(std::string_view heading) {
  if (heading == prompt_text("memory.profile")) return Contact::in_view;
  const bool is_recall = heading == prompt_text("memory.recalled") || heading == prompt_text("memory.found");
  return is_recall ? Contact::recalled : Contact::none;
}

// [ID] "TEXT", or [ID] LABEL: "EXCERPT".
MemoryRef ref_in_line(std::string_view line, Contact contact) {
  constexpr std::string_view kEllipsis = "…";
  MemoryRef ref{contact, std::string(line.substr(1, line.find("] ") - 1))};
  const std::size_t quote = line.find(" \"");
  const Json quoted = parse_json(line.substr(std::min(quote, line.size()))).value_or(Json());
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

MemoryRef ref_in_receipt(std::string_view receipt, const Json& arguments) {
  const std::size_t from = receipt.find('[') + 1;
  MemoryRef ref{Contact::in_view, std::string(receipt.substr(from, receipt.find("].") - from))};
  for (const char* wording : {"memory.remembered", "memory.done.correct"}) {
    if (receipt.starts_with(prompt(wording, fmt::arg("id", ref.id)))) ref.contact = Contact::told;
  }
  if (ref.contact == Contact::told) add_strings(arguments, ref.texts);
  return ref;
}

}  // namespace

std::string without_lines(std::string_view text, const std::function<bool(const MemoryRef&)>& is_unwanted) {
  const std::vector<std::string_view> lines = split_lines(text);
  std::string kept;
  for (std::size_t at = 0; at < lines.size();) {
    const Contact contact = contact_under(trim_end(lines[at]));
    kept += lines[at++];
    const std::size_t first = at;
    const std::size_t size = kept.size();
    for (; contact != Contact::none && at < lines.size() && lines[at].starts_with('['); ++at) {
      if (!is_unwanted(ref_in_line(trim_end(lines[at]), contact))) kept += lines[at];
    }
    if (at > first && kept.size() == size) kept += prompt("memory.profile_empty") + "\n";
  }
  return kept;
}

std::vector<MemoryRef> refs_in(std::span<const Entry> turn) {
  std::vector<MemoryRef> refs;
  const auto take = [&](const MemoryRef& ref) {
    refs.push_back(ref);
    return false;
  };
  std::map<std::string, Json> arguments;
  for (const Entry& item : turn) {
    if (const auto* asked = item.as<entry::Prompt>()) without_lines(asked->context, take);
    if (const auto* response = item.as<entry::Response>()) {
      arguments.clear();
      for (const ToolCall& call : response->message.calls) arguments[call.id] = call.arguments;
    }
    const auto* result = item.as<entry::Result>();
    if (result == nullptr || !result->ok) continue;
    if (result->tool == "recall") without_lines(result->text, take);
    if (is_among(result->tool, "remember update_memory"))
      take(ref_in_receipt(result->text, arguments[result->call_id]));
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
