#include "model/calls/json_repair.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/json.hpp"
#include "base/text.hpp"
#include "model/calls/call_wrappers.hpp"
#include "model/calls/markers.hpp"

namespace automata {
namespace {

bool is_json_escape(std::string_view after_backslash) {
  if (!after_backslash.starts_with('u')) return contains("\"\\/bfnrt", after_backslash.substr(0, 1));
  return after_backslash.size() > 4 && std::ranges::all_of(after_backslash.substr(1, 4), [](char digit) {
           return std::isxdigit(static_cast<unsigned char>(digit)) != 0;
         });
}

// Any other "<" or "`" outside a string comes of a quote that was not escaped, and the string goes on.
bool begins_closing_markup(std::string_view text) {
  if (consume(text, "```")) return trim(first_line(text)).empty();
  constexpr auto kEnds =
      std::to_array<std::string_view>({"</function>", "<tool_call|>", "<|call|>", "<｜tool▁call▁end｜>"});
  const auto closes = [&](const CallWrapper& wrapper) { return text.starts_with(wrapper.closer); };
  return std::ranges::any_of(kCallWrappers, closes) || consume_marker(text, kEnds);
}

class JsonRepairer {
 public:
  explicit JsonRepairer(std::string_view text) : text_(text), rest_(text) {}

  JsonReading read() {
    do {
      if (rest_.empty()) return {.length = text_.size(), .unfinished = true};
      step();
      if (std::ssize(closers_) > kMaxJsonDepth) return {.length = text_.size()};
    } while (!closers_.empty() || in_string_);
    return {ambiguous_ ? std::nullopt : parse_json(repaired_), text_.size() - rest_.size()};
  }

 private:
  void step() {
    const char next = rest_.front();
    if (next == '"') {
      copy_string();
    } else if (next == '<' || next == '`') {  // If the markup around the JSON ends here, the model was done.
      ambiguous_ = ambiguous_ || trim_end(repaired_).ends_with(',') || !begins_closing_markup(rest_);
      while (!closers_.empty()) close();
    } else if (next == '}' || next == ']') {
      while (closers_.size() > 1 && closers_.back() != next && contains(closers_, {&next, 1})) close();
      if (!closers_.empty()) close();
      rest_.remove_prefix(1);
    } else if (!copy_constant("True", "true") && !copy_constant("False", "false") &&
               !copy_constant("None", "null")) {
      if (next == '{' || next == '[') closers_ += next == '{' ? '}' : ']';
      repaired_ += next;
      rest_.remove_prefix(1);
    }
  }

  void close() {
    repaired_.resize(trim_end(repaired_).size());
    if (repaired_.ends_with(',')) repaired_.pop_back();
    repaired_ += closers_.back();
    closers_.pop_back();
  }

  bool copy_constant(std::string_view python, std::string_view json) {
    if (!consume(rest_, python)) return false;
    repaired_ += json;
    return true;
  }

  void copy_string() {
    bool unknown_escape = false;
    bool rare_escape = false;
    const bool windows_path = rest_.size() > 3 && rest_.substr(2, 2) == ":\\";
    repaired_ += '"';
    rest_.remove_prefix(1);
    for (in_string_ = true; in_string_ && !rest_.empty(); rest_.remove_prefix(1)) {
      const char next = rest_.front();
      if (next == '\\' && rest_.size() > 1 && is_json_escape(rest_.substr(1))) {
        rare_escape = rare_escape || rest_[1] == 'b' || rest_[1] == 'f' || (windows_path && rest_[1] != '\\');
        repaired_ += rest_.substr(0, 2);
        rest_.remove_prefix(1);
      } else if (next == '\\') {
        unknown_escape = true;
        repaired_ += "\\\\";
      } else if (static_cast<unsigned char>(next) < 0x20) {
        repaired_ += fmt::format("\\u{:04x}", static_cast<int>(next));
      } else {
        repaired_ += next;
        in_string_ = next != '"';
      }
    }
    // Beside "\d", a "\b" is as likely part of a pattern as a backspace.
    ambiguous_ = ambiguous_ || (unknown_escape && rare_escape);
  }

  std::string_view text_;
  std::string_view rest_;
  std::string repaired_;
  std::string closers_;
  bool in_string_ = false;
  bool ambiguous_ = false;
};

}  // namespace

JsonReading read_sloppy_json(std::string_view text) { return JsonRepairer(text).read(); }

ToolCall call_from_text(std::string name, std::string_view arguments, bool repair) {
  ToolCall call{.id = new_call_id(), .name = std::move(name)};
  arguments = trim(arguments);
  if (arguments.empty() || arguments == "null") return call;
  std::optional<Json> value = parse_json(arguments);
  if (value && value->is_string() && repair) value = parse_json(value->get<std::string>());  // Encoded twice.
  if (!value) {
    JsonReading reading = read_sloppy_json(arguments);
    if (reading.unfinished) call.fault = ToolCall::Fault::cut_off;
    if (repair && reading.length == arguments.size()) value = std::move(reading.value);
  }
  if (value && value->is_object()) {
    call.arguments = std::move(*value);
  } else if (call.fault == ToolCall::Fault::none) {
    call.fault = ToolCall::Fault::malformed;
  }
  return call;
}

}  // namespace automata
