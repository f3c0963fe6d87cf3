#include "front/web/room_state.hpp"

#include "api/wire_names.hpp"
#include "base/base64.hpp"
#include "base/unicode.hpp"

namespace automata::web {
namespace {

std::string request_excerpt(std::string_view request) {
  constexpr std::size_t kMostBytes = 160;
  const std::string_view head = utf8_head(request.substr(0, request.find('\n')), kMostBytes);
  return std::string(head) + (head.size() < request.size() ? "…" : "");
}

}  // namespace

Json attachments_json(const std::vector<Attachment>& attachments) {
  Json files = Json::array();
  for (const Attachment& file : attachments)
    files.push_back({{"name", file.source}, {"data", file.bytes ? encode_base64(*file.bytes) : ""}});
  return files;
}

Json whole_json(const Post& post) {
  return {{"id", post.id}, {"text", post.text}, {"attachments", attachments_json(post.attachments)}};
}

Json state_json(const Post& post) {
  Json names = Json::array();
  for (const Attachment& attachment : post.attachments) names.push_back(attachment.source);
  return {{"id", post.id}, {"text", post.text}, {"attachments", names}};
}

Json state_json(const std::optional<RefusedPost>& refused) {
  if (!refused) return nullptr;
  Json json = state_json(refused->post);
  json["reason"] = refused->reason;
  json["no_server"] = refused->no_server;
  return json;
}

Json state_json(const std::optional<OpenQuestion>& open) {
  if (!open || open->answer.has_value()) return nullptr;
  const Question& question = open->question;
  return {{"id", open->id},
          {"kind", wire::name(question.kind)},
          {"subject", question.subject},
          {"details", question.details}};
}

Json state_json(const UndoneTurn& undone) {
  return {
      {"turn", undone.turn}, {"request", request_excerpt(undone.request)}, {"files_only", undone.files_only}};
}

Json state_json(const UndoReport& report, std::string_view action) {
  constexpr std::ptrdiff_t kMostItems = 500;
  Json json = to_json(report);
  json.erase("corrections");
  std::ptrdiff_t omitted = 0;
  for (Json& list : json) {
    if (!list.is_array() || std::ssize(list) <= kMostItems) continue;
    omitted += std::ssize(list) - kMostItems;
    list.erase(list.begin() + kMostItems, list.end());
  }
  json.update({{"action", action}, {"request", request_excerpt(report.request)}, {"omitted", omitted}});
  return json;
}

}  // namespace automata::web
