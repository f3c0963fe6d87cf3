#include "web/room_state.hpp"

#include "api/wire_names.hpp"
#include "base/base64.hpp"

namespace automata::web {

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

}  // namespace automata::web
