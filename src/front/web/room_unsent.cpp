// The part of Room that holds the posts which have not reached the model. Only the person discards one.
#include <algorithm>

#include "front/web/room.hpp"
#include "front/web/router.hpp"

namespace automata::web {

void Room::take_up_unsent() {
  std::optional<UnsentPosts::Left> left = UnsentPosts::left_in(id_);
  if (!left) return;
  set_aside_ = std::move(left->set_aside);
  if (!left->due.is_empty())
    refused_ = {std::move(left->due), "local-automata was stopped before this reached the model."};
}

// Not those of /chat, whose client has had no answer yet.
void Room::keep_unsent(const Post* added) {
  std::vector<const Post*> due;
  if (refused_ && !refused_->post.is_empty()) due.push_back(&refused_->post);
  for (const Post& post : steering_) due.push_back(&post);
  for (const Job& job : jobs_) {
    if (job.kind == Job::Kind::message && (!has_begun_ || &job != &jobs_.front())) due.push_back(&job.post);
  }
  if (added != nullptr) due.push_back(added);
  unsent_.keep(due, set_aside_);
}

void Room::set_aside(Post post) {
  constexpr std::size_t kMostApart = 100;
  if (post.is_empty()) return;
  if (set_aside_.size() < kMostApart) return set_aside_.push_back(std::move(post));
  join_posts(set_aside_.back(), std::move(post));
}

void Room::set_refused_aside() {
  if (refused_) set_aside(std::move(refused_->post));
  refused_.reset();
}

void Room::drop_repeats_of(const Post& post) {
  const auto is_same_file = [](const Attachment& one, const Attachment& other) {
    return one.source == other.source && one.bytes == other.bytes;
  };
  std::erase_if(set_aside_, [&](const Post& earlier) {
    return earlier.text == post.text &&
           std::ranges::equal(earlier.attachments, post.attachments, is_same_file);
  });
}

Post& Room::find_unsent(const std::string& id) {
  if (refused_ && refused_->post.id == id) return refused_->post;
  const auto found = std::ranges::find(set_aside_, id, &Post::id);
  if (found == set_aside_.end()) throw HttpError(404, "That message has been sent or discarded since.");
  return *found;
}

Post Room::take_unsent(const std::string& id) {
  Post& place = find_unsent(id);
  Post taken = std::exchange(place, {});
  if (refused_ && &place == &refused_->post) refused_.reset();
  std::erase_if(set_aside_, [](const Post& post) { return post.is_empty(); });
  return taken;
}

Post Room::unsent(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  return find_unsent(id);
}

void Room::resend(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  if (is_closed_) throw Cancelled();
  refuse_if_full();
  Post post = take_unsent(id);
  set_refused_aside();
  enqueue({Job::Kind::message, std::move(post)});
}

void Room::discard(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  take_unsent(id);
  tell_state();
}

}  // namespace automata::web
