#include "front/web/translated_json.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/translation.hpp"

namespace automata::web {
namespace {

bool holds_messages(const Json& object, const std::string& key) {
  if (key == "text") return member(object, "type") == "notice";
  if (key == "summary") return member(object, "type") == "tool_finished" && member(object, "ok") == false;
  if (key == "details") return is_among(text_at(object, "kind"), "trust download unsandboxed");
  return is_among(key, "error reason cause warning warnings");
}

void translate_messages(Json& value, bool is_message, const std::string& language) {
  if (value.is_string() && is_message) value = translate(value.get_ref<const std::string&>(), language);
  if (!value.is_structured()) return;
  for (const auto& [key, inner] : value.items()) {
    if (key == "arguments") continue;  // A call's may have any name.
    translate_messages(inner, value.is_array() ? is_message : holds_messages(value, key), language);
  }
}

}  // namespace

std::string dump_in_language(Json value, const std::string& language) {
  if (language == "ja") translate_messages(value, false, language);
  return dump(value);
}

}  // namespace automata::web
