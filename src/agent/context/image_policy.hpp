#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "automata/tool.hpp"
#include "model/model_stack.hpp"

namespace automata {

/// Decides which images the model is sent. A line stands in for each of the others.
class ImagePolicy {
 public:
  ImagePolicy(ModelStack& model, Listener notify) : model_(model), notify_(std::move(notify)) {}

  /// A server that does not say gets its chance.
  bool may_see() const { return model_.server().vision.value_or(true); }

  /// Leaves out what the model cannot see or its server has refused, and old images once all take over
  /// `max_tokens`. Returns the tokens saved.
  int leave_out_images(std::vector<Message>& messages, int max_tokens) const;

  /// Servers refuse an image in words and statuses of every kind. So a request that fails with images is
  /// sent again without, and if that works they were the cause: the user is told, and they stay out.
  Reply complete(const Request& request, const Listener& stream, const std::stop_token& stop);

 private:
  ModelStack& model_;
  Listener notify_;
  std::set<std::shared_ptr<const std::string>> refused_;
};

int image_tokens(std::span<const Message> messages);

/// Puts the prompt named `reason` in the place of the message's images. Returns the tokens saved.
int replace_images(Message& message, std::string_view reason);

/// What one tool's result may take.
struct ResultRoom {
  std::size_t bytes = 0;
  int image_tokens = 0;  ///< 0 for a model that cannot see.
};

/// Those of a tool's images that can be shown. What became of the others is added to `text`.
std::vector<ModelImage> images_of_result(const std::vector<Image>& images, const ResultRoom& room,
                                         std::string& text);

}  // namespace automata
