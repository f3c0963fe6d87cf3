#include "agent/context/image_policy.hpp"

#include <algorithm>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "media/images.hpp"

namespace automata {
namespace {

void add_line_to(std::string& text, const std::string& line) { text += text.empty() ? line : "\n" + line; }

// Each drop makes the server read the prompt again from there, so two thirds go at once. The history is
// played from its start, so that what was dropped from one request is dropped from all that follow.
int drop_old_images(std::vector<Message>& messages, int max_tokens) {
  int held = 0;
  int saved = 0;
  std::size_t last_attached = messages.size();
  std::size_t last_reply = 0;
  for (std::size_t at = 0; at < messages.size(); ++at) {
    if (messages[at].role == Message::Role::assistant) last_reply = at;
    if (messages[at].images.empty()) continue;
    if (messages[at].role == Message::Role::user) last_attached = at;
    held += image_tokens({&messages[at], 1});
    if (held - saved <= max_tokens) continue;
    // Not what the model has yet to see, nor the last that the user attached.
    for (std::size_t old = 0; old < last_reply && held - saved > max_tokens / 3; ++old) {
      if (old != last_attached) saved += replace_images(messages[old], "picture.old");
    }
  }
  return saved;
}

// In batches, as above.
int drop_old_frames(std::vector<Message>& messages) {
  constexpr std::size_t kMaxFrames = 3;
  int saved = 0;
  std::vector<Message*> held;
  for (Message& message : messages) {
    if (message.images.empty() || !message.images.front().is_transient) continue;
    if (held.size() == kMaxFrames) {
      for (Message* old : std::exchange(held, {})) saved += replace_images(*old, "picture.old");
    }
    held.push_back(&message);
  }
  return saved;
}

}  // namespace

int image_tokens(std::span<const Message> messages) {
  int tokens = 0;
  for (const Message& message : messages) {
    for (const ModelImage& image : message.images) tokens += estimate_tokens(image);
  }
  return tokens;
}

int replace_images(Message& message, std::string_view reason) {
  const int tokens = image_tokens({&message, 1});
  if (!message.images.empty()) add_line_to(message.text, prompt(reason));
  message.images.clear();
  return tokens;
}

int ImagePolicy::leave_out_images(std::vector<Message>& messages, int max_tokens) const {
  int saved = 0;
  for (Message& message : messages) {
    if (message.images.empty()) continue;
    if (!may_see()) {
      saved += replace_images(message, "picture.unseen");
    } else if (refused_.contains(message.images.front().bytes)) {
      saved += replace_images(message, "picture.refused");
    }
  }
  saved += drop_old_frames(messages);
  return saved + drop_old_images(messages, max_tokens);
}

Reply ImagePolicy::complete(const Request& request, const Listener& stream, const std::stop_token& stop) {
  if (image_tokens(request.messages) == 0) return model_.complete(request, stream, stop);
  std::string cause;
  try {
    return model_.complete(request, stream, stop);
  } catch (const Cancelled&) {
    throw;
  } catch (const ContextOverflow&) {
    throw;
  } catch (const ReplyTimedOut&) {
    throw;
  } catch (const Error& error) {
    cause = escape_invalid_utf8(first_line(error.what()));
  }
  stream(event::ReplyDiscarded{"The request failed, so it is sent without its images."});
  Request without = request;
  for (Message& message : without.messages) replace_images(message, "picture.refused");
  Reply reply = model_.complete(without, stream, stop);
  for (const Message& message : request.messages) {
    for (const ModelImage& image : message.images) refused_.insert(image.bytes);
  }
  notify_(event::Notice{event::Notice::Level::warning,
                        fmt::format("The model has not seen the images: its server refused them. {}\n{}",
                                    model_.server().vision.has_value()
                                        ? "Attach them again one at a time, or look at the server's log."
                                        : "If it takes only text, use a vision model for images.",
                                    cause)});
  return reply;
}

std::vector<ModelImage> images_of_result(const std::vector<Image>& images, const ResultRoom& room,
                                         std::string& text) {
  constexpr int kMaxInOneResult = 8;
  if (images.empty()) return {};
  if (room.image_tokens == 0) {
    add_line_to(text, prompt("picture.unseen"));
    return {};
  }
  const int most = std::clamp(room.image_tokens / kMinImageTokens, 1, kMaxInOneResult);
  const int count = static_cast<int>(std::min<std::size_t>(images.size(), most));
  std::vector<ModelImage> prepared;
  for (int at = 0; at < count; ++at) {
    try {
      prepared.push_back(
          prepare_image(images[at].bytes, fmt::format("Image {}", at + 1), room.image_tokens / count));
    } catch (const std::exception& error) {
      add_line_to(text, fmt::format("[{}]", error.what()));
    }
  }
  if (count < std::ssize(images))
    add_line_to(text, prompt("picture.too_many", fmt::arg("shown", count), fmt::arg("count", images.size())));
  if (text.empty()) text = prompt("picture.of_result");
  return prepared;
}

}  // namespace automata
