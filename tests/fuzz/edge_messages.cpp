// The input is a device's text frame. It is also sent as an image, since base64 is hard to come upon.

#include "base/crypto.hpp"
#include "base/json.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "front/edge/message.hpp"
#include "fuzz/targets.hpp"
#include "media/pixels.hpp"

namespace automata::fuzz {
namespace {

namespace message = edge::message;

void check_image(const std::string& file) {
  const PixelSize size = stated_size(file).value_or(PixelSize());
  require(size.width > 0 && size.height > 0 && size.area() <= edge::kMaxMegapixels * std::int64_t{1'000'000},
          "an image that is taken has a size, within the limit");
}

// The kind of the message and what it carries, or else the refusal.
std::string meaning_of(std::string_view frame) try {
  const edge::DeviceMessage read = edge::parse_message(frame);
  const Overloaded content{[](const message::Vision& vision) {
                             if (!vision.file.empty()) check_image(vision.file);
                             return vision.request_id + vision.file;
                           },
                           [](const message::Audio& audio) { return audio.request_id + audio.file; },
                           [](const message::Text& typed) {
                             require(is_utf8(typed.text) && !trim(typed.text).empty() &&
                                         count_characters(typed.text) <= edge::kMaxTypedCharacters,
                                     "typed text is UTF-8, not blank, and within the limit");
                             return typed.text;
                           },
                           [](const auto&) { return std::string(); }};
  return std::to_string(read.index()) + std::visit(content, read);
} catch (const UsageError& refusal) {
  require_readable(refusal);
  return refusal.what();
}

}  // namespace

void edge_messages(std::string_view input) {
  const std::string meaning = meaning_of(input);
  if (auto fields = parse_json(input); fields && fields->is_object()) {
    (*fields)["unheard_of"] = "x";
    require(meaning_of(fields->dump(1, '\t', /*ensure_ascii=*/true)) == meaning,
            "layout, escapes and unknown fields change nothing");
  }

  const std::string data = encode_base64(input);
  require(meaning_of(R"({"event":"audio_input","data":")" + data + "\"}").substr(1) == input,
          "a file arrives as it was sent");
  meaning_of(R"({"event":"vision_input","data":"data:image/png;base64,)" + data + "\"}");
}

}  // namespace automata::fuzz
