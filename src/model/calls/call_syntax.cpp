#include <array>

#include "base/json.hpp"
#include "model/calls/json_repair.hpp"
#include "model/calls/recovery.hpp"

namespace automata {
namespace {

constexpr auto kCallOpeners = std::to_array<std::string_view>(
    {"<tool_call>", "<function=", "<|tool_call", "call:", "[TOOL_CALLS]", "<|channel|>", "to=functions.",
     "<|python_tag|>", "<tool_call|>", "</tool_call>", kToolFence});

JsonReading no_arguments() { return {std::optional<Json>(std::in_place, Json::object())}; }

void set_argument(JsonReading& reading, const std::string& key, std::string_view value) {
  if (reading.value && reading.value->size() >= kMaxWrittenArguments) reading.value.reset();
  if (reading.value) (*reading.value)[key] = value;
}

class CallReader {
 public:
  CallReader(std::string_view text, const std::vector<ToolSpec>& tools) : rest_(text), tools_(tools) {}

  std::string_view rest() const { return rest_; }

  std::vector<ToolCall> read() {
    if (take("<tool_call>")) {
      read_wrapped();
    } else if (take("<function=")) {
      read_function();
    } else if (take("<|tool_call>call:") || take("call:")) {
      read_gemma();
    } else if (take("[TOOL_CALLS]")) {
      read_mistral();
    } else if (at("<|channel|>") || at("to=functions.")) {
      read_harmony();
    } else if (take(kToolFence)) {
      read_fenced();
    } else {
      take("<|python_tag|>");
      read_envelopes();
    }
    constexpr auto kEnds =
        std::to_array<std::string_view>({"</tool_call>", "<tool_call|>", "<|call|>", "<|eom_id|>"});
    for (const std::string_view end : kEnds) take(end);
    return std::move(calls_);
  }

 private:
  // Blank space before the token is skipped only if the token is there.
  std::string_view ahead() const {
    return rest_.substr(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }
  bool at(std::string_view token) const { return ahead().starts_with(token); }
  bool take(std::string_view token) {
    if (!at(token)) return false;
    rest_ = ahead().substr(token.size());
    return true;
  }

  std::string take_name() {
    rest_ = ahead();
    const std::string_view name = rest_.substr(0, rest_.find_first_of(" \t\r\n<>[{("));
    rest_.remove_prefix(name.size());
    return std::string(name);
  }

  // Empty, with nothing left, if the text ends first.
  std::optional<std::string_view> take_through(std::string_view closer) {
    const std::size_t end = rest_.find(closer);
    const std::string_view taken = rest_.substr(0, end);
    rest_ = end == std::string_view::npos ? "" : rest_.substr(end + closer.size());
    return end == std::string_view::npos ? std::nullopt : std::optional(taken);
  }

  void add(std::string name, JsonReading reading) {
    ToolCall call{.id = new_call_id(), .name = std::move(name)};
    if (reading.value && reading.value->is_object()) {
      call.arguments = std::move(*reading.value);
    } else {
      call.fault = reading.unfinished ? ToolCall::Fault::cut_off : ToolCall::Fault::malformed;
    }
    calls_.push_back(std::move(call));
  }

  // A broken call has no certain end, so it takes all that is left.
  JsonReading take_json(JsonReading (*reader)(std::string_view) = read_sloppy_json) {
    JsonReading reading = reader(ahead());
    rest_ = reading.value ? ahead().substr(reading.length) : "";
    return reading;
  }

  // Where a tag should have come. A text that ends there, or within the tag, was cut off.
  JsonReading take_broken_end() {
    const bool cut = ahead().empty() || (at("<") && !contains(rest_, ">"));
    if (cut) rest_ = "";
    return {.unfinished = cut};
  }

  void read_fenced() {
    while (at("{") || at("[")) read_envelopes();
    if (take("```") || ahead().empty() || calls_.empty()) return;
    // The JSON closed before its block did, so a string in it may have ended too soon.
    calls_.back() = {calls_.back().id, calls_.back().name, Json::object(), ToolCall::Fault::malformed};
    rest_ = "";
  }

  void read_wrapped() {
    if (take("<function=")) {
      read_function();
    } else if (at("{") || at("[")) {
      read_envelopes();
    } else {
      read_glm();
    }
  }

  // {"name": ..., "arguments": ...}, or a list of them.
  void read_envelopes() {
    if (!at("{") && !at("[")) return;
    const std::string_view written = rest_;
    JsonReading reading = take_json();
    if (!reading.value) {
      const std::size_t key = written.find("\"name\"");
      const auto parts = split(written.substr(std::min(key, written.size()), 200), '"');
      if (parts.size() > 4) add(std::string(parts[3]), std::move(reading));
      return;
    }
    for (const Json& item : reading.value->is_array() ? *reading.value : Json::array({*reading.value})) {
      const Json& envelope = member(item, "function").is_object() ? member(item, "function") : item;
      const std::string_view key = envelope.contains("arguments") ? "arguments" : "parameters";
      const bool bare = written.data() == start_;
      if (text_at(envelope, "name").empty() || (!envelope.contains(key) && (bare || envelope.size() > 1))) {
        if (!bare) add(text_at(envelope, "name"), {});
        continue;
      }
      calls_.push_back(call_from_text(text_at(envelope, "name"), dump(member(envelope, key))));
    }
  }

  // Qwen's XML, or Llama's JSON, after "<function=".
  void read_function() {
    std::string name = take_name();
    take(">");
    JsonReading reading = no_arguments();
    const bool is_json = at("{");
    if (is_json) reading = take_json();
    while (take("<parameter=")) {
      const std::string key = take_name();
      take(">");
      std::string_view value = take_through("</parameter>").value_or("");
      // One line break on each side is markup. Any more, and all indentation, is the value's.
      consume(value, "\n");
      if (value.ends_with('\n')) value.remove_suffix(1);
      set_argument(reading, key, value);
    }
    if (!take("</function>") && !at("</tool_call>") && !is_json) reading = take_broken_end();
    add(std::move(name), std::move(reading));
  }

  void read_glm() {
    std::string name = take_name();
    JsonReading reading = no_arguments();
    std::optional<std::string> key;
    if (take("</arg_key>")) {  // The first key's opener is missing, so the key is stuck to the name.
      const auto begins = [&](const ToolSpec& tool) { return name.starts_with(tool.name); };
      if (std::ranges::count_if(tools_, begins) != 1) return;
      key = name.substr(std::ranges::find_if(tools_, begins)->name.size());
      name.resize(name.size() - key->size());
    }
    while (key || take("<arg_key>")) {
      if (!key) key = trim(take_through("</arg_key>").value_or(""));
      if (take("<arg_value>")) set_argument(reading, *key, take_through("</arg_value>").value_or(""));
      key.reset();
    }
    add(std::move(name), at("</tool_call>") ? std::move(reading) : take_broken_end());
  }

  void read_gemma() {
    std::string name = take_name();
    if (rest_.starts_with('{')) add(std::move(name), take_json(read_gemma_arguments));
  }

  void read_mistral() {
    if (at("[") || at("{")) return read_envelopes();
    std::string name = take_name();
    if (take("[CALL_ID]")) take_name();
    take("[ARGS]");
    add(std::move(name), take_json());
  }

  void read_harmony() {
    std::string_view header = take_through("<|message|>").value_or("");
    header.remove_prefix(std::min(header.find("to="), header.size()));
    if (!consume(header, "to=functions.")) return;
    add(std::string(header.substr(0, header.find_first_of(" <"))), take_json());
  }

  std::string_view rest_;
  const char* start_ = rest_.data();
  const std::vector<ToolSpec>& tools_;
  std::vector<ToolCall> calls_;
};

}  // namespace

Markers call_openers() { return kCallOpeners; }

std::vector<ToolCall> read_written_calls(std::string_view& text, const std::vector<ToolSpec>& tools) {
  CallReader reader(text, tools);
  std::vector<ToolCall> calls = reader.read();
  if (!calls.empty()) text = reader.rest();
  return calls;
}

}  // namespace automata
