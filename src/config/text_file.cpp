#include "config/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/files.hpp"

namespace automata {

std::string read_text_file(const fs::path& file) {
  constexpr std::size_t kLimit = std::size_t{1} << 20;
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) {
    throw UsageError(fmt::format("There is no file {}. Check the path.", file.string()));
  }
  const auto bytes = read_file_head(file, kLimit + 1);
  if (!bytes) throw UsageError(fmt::format("{} cannot be read. Check its permissions.", file.string()));
  if (bytes->size() > kLimit) {
    throw UsageError(fmt::format("{} is over the limit of 1 MiB. Shorten it.", file.string()));
  }
  const std::string_view text = *bytes;
  if (const auto at = std::min(find_invalid_utf8(text), text.find('\0')); at != std::string_view::npos) {
    const char* fault = text[at] == '\0'
                            ? "holds a NUL byte. Remove that, or if the file is UTF-16, save it as UTF-8"
                            : "is not UTF-8 text (Shift_JIS or UTF-16, perhaps). Save it as UTF-8";
    throw UsageError(fmt::format("{}:{}: this {}.", file.string(),
                                 std::ranges::count(text.substr(0, at), '\n') + 1, fault));
  }
  return replace_all(as_plain_lines(text), "\r", "\n");
}

}  // namespace automata
