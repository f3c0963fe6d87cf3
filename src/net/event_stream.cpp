#include "net/event_stream.hpp"

#include "automata/error.hpp"
#include "base/text.hpp"

namespace automata {

void EventStream::feed(std::string_view bytes) {
  constexpr std::size_t kMaxEvent = std::size_t{16} << 20;
  for (const char byte : bytes) {
    if (byte != '\r' && byte != '\n') {
      line_ += byte;
    } else if (byte == '\r' || !after_carriage_return_) {
      end_line();
    }
    after_carriage_return_ = byte == '\r';
  }
  if (line_.size() + data_.size() > kMaxEvent) throw Error("The server sent an event of over 16 MiB.");
}

void EventStream::finish() {
  if (!line_.empty()) end_line();
  end_line();
}

void EventStream::end_line() {
  std::string_view line = line_;
  if (line.empty() && !data_.empty()) {
    data_.pop_back();
    on_data_(data_);
    data_.clear();
  } else if (consume(line, "data:")) {
    consume(line, " ");
    data_.append(line).push_back('\n');
  }
  line_.clear();
}

}  // namespace automata
