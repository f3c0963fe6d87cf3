#include "front/web/unsent_posts.hpp"

#include <algorithm>
#include <limits>

#include "agent/history/title.hpp"
#include "base/base64.hpp"
#include "base/digest.hpp"
#include "base/json.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "store/store.hpp"

namespace automata::web {
namespace {

fs::path unsent_directory() { return data_directory() / "unsent"; }

// An id may come straight from a URL.
fs::path unsent_file(const std::string& conversation) {
  return unsent_directory() / sha256(conversation).substr(0, 32);
}

Post post_with_bytes(const Json& kept) {
  Post post{.text = text_at(kept, "text"), .id = text_at(kept, "id")};
  if (post.id.empty()) post.id = random_id(8);
  for (const Json& file : member(kept, "attachments"))
    post.attachments.push_back({text_at(file, "name"), decode_base64(text_at(file, "data")).value_or("")});
  return post;
}

std::string title_of_post(const Post& post) {
  return title_from(post.text.empty() && !post.attachments.empty() ? post.attachments[0].source : post.text);
}

}  // namespace

UnsentPosts::UnsentPosts(std::string conversation, std::string profile, fs::path workdir)
    : conversation_(std::move(conversation)), profile_(std::move(profile)), workdir_(std::move(workdir)) {}

// The file's last line holds the posts. A short line before it spares a listing the attachments.
void UnsentPosts::discard(const std::string& conversation) {
  std::error_code ignored;
  fs::remove(unsent_file(conversation), ignored);
}

void UnsentPosts::keep(std::span<const Post* const> due, std::span<const Post> set_aside) {
  Json outline;
  for (const Post* post : due) outline["posts"].push_back(state_json(*post));
  for (const Post& post : set_aside) outline["set_aside"].push_back(state_json(post));
  if (outline == outline_) return;
  const fs::path file = unsent_file(conversation_);
  if (outline.is_null()) {
    discard(conversation_);
  } else {
    const Json heading = {{"conversation", conversation_},
                          {"profile", profile_},
                          {"workdir", sha256(workdir_.string())},
                          {"title", title_of_post(set_aside.empty() ? *due.front() : set_aside.front())},
                          {"time", store_time_now()}};
    Json kept = {{"profile", profile_}};
    for (const Post* post : due) kept["posts"].push_back(whole_json(*post));
    for (const Post& post : set_aside) kept["set_aside"].push_back(whole_json(post));
    private_directory(file.parent_path());
    replace_file(file, dump(heading) + "\n" + dump(kept));
  }
  outline_ = std::move(outline);
}

std::optional<UnsentPosts::Left> UnsentPosts::left_in(const std::string& conversation) {
  const auto text = read_file_head(unsent_file(conversation), std::numeric_limits<std::size_t>::max());
  if (!text) return std::nullopt;
  const std::optional<Json> kept = parse_json(std::string_view(*text).substr(text->rfind('\n') + 1));
  if (!kept) return std::nullopt;
  Left left{text_at(*kept, "profile")};
  for (const Json& post : member(*kept, "posts")) join_posts(left.due, post_with_bytes(post));
  for (const Json& post : member(*kept, "set_aside")) left.set_aside.push_back(post_with_bytes(post));
  return left;
}

std::vector<ConversationInfo> UnsentPosts::conversations(const fs::path& workdir) {
  constexpr std::size_t kHeadingBytes = 4096;
  std::vector<ConversationInfo> found;
  std::error_code no_directory;
  for (const fs::directory_entry& file : fs::directory_iterator(unsent_directory(), no_directory)) {
    const std::string head = read_file_head(file.path(), kHeadingBytes).value_or("");
    const Json heading = parse_json(head.substr(0, head.find('\n'))).value_or(Json());
    const std::string id = text_at(heading, "conversation");
    if (text_at(heading, "workdir") != sha256(workdir.string()) || file.path() != unsent_file(id)) continue;
    found.push_back({.id = id,
                     .title = text_at(heading, "title"),
                     .updated = from_store_time(static_cast<std::int64_t>(number_at(heading, "time"))),
                     .profile = text_at(heading, "profile")});
  }
  return found;
}

// The id is the later one's, so that a client which names the earlier takes nothing that it has not seen.
void join_posts(Post& first, Post next) {
  if (next.is_empty()) return;
  first.text.append(first.text.empty() || next.text.empty() ? "" : "\n\n").append(next.text);
  std::ranges::move(next.attachments, std::back_inserter(first.attachments));
  first.id = std::move(next.id);
}

}  // namespace automata::web
