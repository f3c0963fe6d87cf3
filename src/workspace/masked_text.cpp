#include "workspace/masked_text.hpp"

#include <algorithm>
#include <cctype>

#include "automata/error.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

constexpr std::string_view kMaskPrefix = "[hidden-value:";
constexpr std::size_t kMaxMaskName = 64;

bool is_mask_name_byte(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte == '#'; }

}  // namespace

std::string make_mask(std::string_view key, int number) {
  std::string name(key.substr(0, kMaxMaskName));
  std::ranges::replace_if(name, [](char byte) { return !is_mask_name_byte(byte) || byte == '#'; }, '_');
  return fmt::format("{}{}{}]", kMaskPrefix, name,
                     number > 1 || name.empty() ? fmt::format("#{}", number) : "");
}

std::string_view find_mask(std::string_view text) {
  for (std::size_t at = text.find(kMaskPrefix); at != std::string_view::npos;
       at = text.find(kMaskPrefix, at + 1)) {
    const auto name = text.begin() + at + kMaskPrefix.size();
    const auto end = std::find_if_not(name, text.end(), is_mask_name_byte);
    if (end != name && end != text.end() && *end == ']') return {text.begin() + at, end + 1};
  }
  return {};
}

std::string with_masks(std::string_view text, const std::vector<MaskSpan>& spans, std::size_t from,
                       std::size_t to) {
  to = std::min(to, text.size());
  std::string shown;
  for (const MaskSpan& span : spans) {
    if (span.offset + span.size <= from || span.offset >= to) continue;
    if (span.offset > from) shown += text.substr(from, span.offset - from);
    shown += span.mask;
    from = span.offset + span.size;
  }
  if (from < to) shown += text.substr(from, to - from);
  return shown;
}

MaskedText::MaskedText(std::string real, std::vector<MaskSpan> spans)
    : real_(std::move(real)), spans_(std::move(spans)), text_(has_masks() ? with_masks(real_, spans_) : "") {}

std::string_view MaskedText::value_of(const MaskSpan& span) const {
  return std::string_view(real_).substr(span.offset, span.size);
}

std::string MaskedText::unmasked(std::string_view edited) const {
  std::string content;
  for (std::string_view mask = find_mask(edited); !mask.empty(); mask = find_mask(edited)) {
    const auto span = std::ranges::find(spans_, mask, &MaskSpan::mask);
    if (span == spans_.end() && !contains(real_, mask))
      throw Error(prompt("secret.foreign_mask", fmt::arg("mask", mask)));
    content.append(edited.begin(), mask.begin()).append(span == spans_.end() ? mask : value_of(*span));
    edited = {mask.end(), edited.end()};
  }
  return content.append(edited);
}

std::string MaskedText::secret_missing_from(std::string_view content) const {
  const auto lost = std::ranges::find_if(
      spans_, [&](const MaskSpan& span) { return span.can_be_secret && !contains(content, value_of(span)); });
  return lost == spans_.end() ? "" : lost->mask;
}

std::string MaskedText::as_shown(std::string_view quotation) const {
  const std::size_t from =
      has_masks() && !contains(text_, quotation) ? real_.find(quotation) : std::string::npos;
  if (from == std::string::npos) return std::string(quotation);
  const std::size_t to = from + quotation.size();
  const auto is_cut = [&](const MaskSpan& span) {
    const auto is_inside = [&](std::size_t at) { return at > span.offset && at < span.offset + span.size; };
    return is_inside(from) || is_inside(to);
  };
  return std::ranges::any_of(spans_, is_cut) ? std::string(quotation) : with_masks(real_, spans_, from, to);
}

}  // namespace automata
