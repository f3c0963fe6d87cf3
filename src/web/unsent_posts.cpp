#include "web/unsent_posts.hpp"

#include <algorithm>
#include <limits>

#include "base/base64.hpp"
#include "base/digest.hpp"
#include "base/json.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata::web {
namespace {

// An id may come straight from a URL.
fs::path unsent_file(const std::string& conversation) {
  return data_folder() / "unsent" / sha256(conversation).substr(0, 32);
}

Json with_bytes(const Post& post) {
  Json files = Json::array();
  for (const Attachment& file : post.attachments)
    files.push_back({{"name", file.source}, {"data", file.bytes ? encode_base64(*file.bytes) : ""}});
  return {{"text", post.text}, {"attachments", std::move(files)}};
}

Post post_with_bytes(const Json& kept) {
  Post post{text_at(kept, "text")};
  for (const Json& file : member(kept, "attachments"))
    post.attachments.push_back({text_at(file, "name"), decode_base64(text_at(file, "data")).value_or("")});
  return post;
}

}  // namespace

UnsentPosts::UnsentPosts(std::string conversation, std::string profile)
    : conversation_(std::move(conversation)), profile_(std::move(profile)) {}

void UnsentPosts::keep(std::span<const Post* const> posts) {
  Json outline = Json::array();
  for (const Post* post : posts) outline.push_back(state_json(*post));
  if (outline == outline_) return;
  const fs::path file = unsent_file(conversation_);
  if (posts.empty()) {
    std::error_code ignored;
    fs::remove(file, ignored);
  } else {
    Json kept = {{"profile", profile_}};
    for (const Post* post : posts) kept["posts"].push_back(with_bytes(*post));
    private_folder(file.parent_path());
    replace_file(file, dump(kept));
  }
  outline_ = std::move(outline);
}

std::optional<UnsentPosts::Left> UnsentPosts::left_in(const std::string& conversation) {
  const auto text = read_file_head(unsent_file(conversation), std::numeric_limits<std::size_t>::max());
  const std::optional<Json> kept = text ? parse_json(*text) : std::nullopt;
  if (!kept) return std::nullopt;
  Left left{text_at(*kept, "profile")};
  for (const Json& post : member(*kept, "posts")) join_posts(left.post, post_with_bytes(post));
  return left;
}

void join_posts(Post& first, Post next) {
  first.text.append(first.text.empty() ? "" : "\n\n").append(next.text);
  std::ranges::move(next.attachments, std::back_inserter(first.attachments));
}

}  // namespace automata::web
