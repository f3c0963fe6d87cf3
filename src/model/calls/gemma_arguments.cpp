#include "base/json.hpp"
#include "base/text.hpp"
#include "model/calls/json_repair.hpp"

namespace automata {
namespace {

class GemmaReader {
 public:
  explicit GemmaReader(std::string_view text) : text_(text), rest_(text) {}

  JsonReading read() {
    Json value = read_value(0);
    if (failed_) return {.length = text_.size() - rest_.size(), .unfinished = rest_.empty()};
    return {std::optional<Json>(std::in_place, std::move(value)), text_.size() - rest_.size()};
  }

 private:
  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return consume(rest_, token);
  }

  std::string_view take_until(std::size_t end, std::size_t skip) {
    failed_ = failed_ || end == std::string_view::npos;
    const std::string_view taken = rest_.substr(0, end);
    rest_ = end == std::string_view::npos ? "" : rest_.substr(end + skip);
    return taken;
  }

  Json read_value(int depth) {
    constexpr std::string_view kQuote = "<|\"|>";
    if (failed_) return {};
    if (take(kQuote)) return take_until(rest_.find(kQuote), kQuote.size());
    if (take("{")) return read_members(Json::object(), "}", depth);
    if (take("[")) return read_members(Json::array(), "]", depth);
    if (rest_.starts_with('"')) {
      const JsonReading quoted = read_sloppy_json(rest_);
      rest_.remove_prefix(quoted.length);
      failed_ = !quoted.value;
      return quoted.value.value_or(Json());
    }
    const std::string_view bare = trim(take_until(rest_.find_first_of(",]}"), 0));
    return parse_json(bare).value_or(Json(bare));
  }

  Json read_members(Json into, std::string_view closer, int depth) {
    failed_ = depth >= kMaxJsonDepth;
    while (!failed_ && !take(closer)) {
      if (into.is_array()) {
        into.push_back(read_value(depth + 1));
      } else {
        const std::string key =
            replace_all(replace_all(trim(take_until(rest_.find(':'), 1)), "<|\"|>", ""), "\"", "");
        failed_ = failed_ || key.find_first_of(" ,{}\n") != std::string::npos ||
                  into.size() == kMaxWrittenArguments;
        into[key] = read_value(depth + 1);
      }
      if (!take(",") && !rest_.starts_with(closer)) failed_ = true;
    }
    return into;
  }

  std::string_view text_;
  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace

JsonReading read_gemma_arguments(std::string_view text) { return GemmaReader(text).read(); }

}  // namespace automata
