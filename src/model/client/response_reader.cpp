#include "model/client/response_reader.hpp"

#include <fmt/format.h>

#include "base/json_parser.hpp"
#include "base/text.hpp"
#include "model/client/server_errors.hpp"

namespace automata {

void ResponseReader::feed(std::string_view bytes) {
  constexpr std::size_t kMaxResponseBytes = std::size_t{128} << 20;
  size_ += bytes.size();
  if (size_ > kMaxResponseBytes) throw Error("The model server sent over 128 MiB in one reply.");
  if (!first_byte_ && !trim(bytes).empty()) first_byte_ = trim(bytes).front();
  if (first_byte_ == '{') {
    whole_ += bytes;
  } else {
    events_.feed(bytes);
  }
}

bool ResponseReader::finish() {
  if (first_byte_ == '<')
    throw Error("A web page answered, and not a model. Check `base_url`; it usually ends in /v1.");
  if (first_byte_ == '{') return take_json(whole_);
  events_.finish();
  return done_ || assembler_.has_finish_reason();
}

bool ResponseReader::take_json(std::string_view text) {
  const auto [chunk, passed_limit] = parse_json_within_limits(text);
  if (!passed_limit.empty())
    throw Error(fmt::format("The model server sent JSON that {}. Look at its log.", passed_limit));
  if (chunk) assembler_.add(*chunk);
  return chunk.has_value();
}

void ResponseReader::take_event(std::string_view data) {
  if (trim(data) == "[DONE]") {
    done_ = true;
  } else if (!take_json(data) && !trim(data).empty()) {
    // To go on would leave a hole in the text, or in a file.
    throw PassingFailure("The model server sent a piece that is not JSON", false, assembler_.last_call());
  }
}

}  // namespace automata
