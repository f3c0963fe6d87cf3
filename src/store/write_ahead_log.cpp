// The format is that of https://sqlite.org/fileformat2.html#walformat.
#include "store/errors.hpp"

#include <array>
#include <string>
#include <string_view>

#include "os/files.hpp"

namespace automata {
namespace {

constexpr std::size_t kLogHeaderBytes = 32;
constexpr std::size_t kFrameHeaderBytes = 24;

using Checksum = std::array<std::uint32_t, 2>;

std::uint32_t word_at(std::string_view bytes, std::size_t at, bool is_big_endian = true) {
  std::uint32_t word = 0;
  for (std::size_t place = 0; place < 4; ++place)
    word = word << 8U | static_cast<unsigned char>(bytes[at + (is_big_endian ? place : 3 - place)]);
  return word;
}

Checksum checksum_at(std::string_view bytes, std::size_t at) {
  return {word_at(bytes, at), word_at(bytes, at + 4)};
}

Checksum continued(Checksum sum, std::string_view bytes, bool is_big_endian) {
  for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
    sum[0] += word_at(bytes, at, is_big_endian) + sum[1];
    sum[1] += word_at(bytes, at + 4, is_big_endian) + sum[0];
  }
  return sum;
}

}  // namespace

std::optional<std::int64_t> find_damage_in_log(const fs::path& log) {
  constexpr std::uint32_t kMagic = 0x377F0682;
  constexpr std::size_t kMaxPage = 65536;
  const Fd file = open_for_reading(log);
  const std::string header = read_up_to(file.get(), kLogHeaderBytes);
  if (header.size() < kLogHeaderBytes) return std::nullopt;
  const bool is_big_endian = word_at(header, 0) == kMagic + 1;
  const std::size_t page_bytes = word_at(header, 8);
  Checksum previous = checksum_at(header, 24);
  if ((word_at(header, 0) & ~1U) != kMagic || page_bytes > kMaxPage ||
      continued({}, header.substr(0, 24), is_big_endian) != previous)
    return 0;

  std::optional<std::int64_t> first_bad;
  int commits_behind_it = 0;
  for (std::int64_t offset = kLogHeaderBytes;;) {
    const std::string bytes = read_up_to(file.get(), kFrameHeaderBytes + page_bytes);
    if (bytes.size() < kFrameHeaderBytes + page_bytes) return std::nullopt;
    const std::string_view frame = bytes;
    const Checksum sum = continued(continued(previous, frame.substr(0, 8), is_big_endian),
                                   frame.substr(kFrameHeaderBytes), is_big_endian);
    previous = checksum_at(frame, 16);
    const bool is_sound = sum == previous && frame.substr(8, 8) == header.substr(16, 8);  // The salt.
    if (!is_sound && !first_bad) first_bad = offset;
    // One alone may be left by a process that died in its commit, and have been partly written over since.
    if (is_sound && first_bad && word_at(frame, 4) != 0 && ++commits_behind_it == 2) return first_bad;
    offset += std::ssize(bytes);
  }
}

}  // namespace automata
