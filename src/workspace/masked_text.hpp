#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace automata {

/// The placeholder for a value: "[hidden-value:API_KEY]", and "#2" for that key's second value.
std::string make_mask(std::string_view key, int number);

/// The first mask in the text; empty if there is none.
std::string_view find_mask(std::string_view text);

struct MaskSpan {
  std::size_t offset = 0;
  std::size_t size = 0;
  std::string mask;
  bool can_be_secret = true;
};

/// The bytes [from, to) of `text` with the masks in place. A mask that reaches into the range is given whole.
/// `spans` are in order, and do not overlap.
std::string with_masks(std::string_view text, const std::vector<MaskSpan>& spans, std::size_t from = 0,
                       std::size_t to = std::string_view::npos);

/// A file as the model sees it, and the way back from the model's version to real bytes.
class MaskedText {
 public:
  MaskedText() = default;
  MaskedText(std::string real, std::vector<MaskSpan> spans);

  const std::string& real() const { return real_; }
  const std::string& text() const { return has_masks() ? text_ : real_; }
  bool has_masks() const { return !spans_.empty(); }

  /// Puts the values back. Throws Error, with a message for the model, at a mask that is not this file's.
  std::string unmasked(std::string_view edited) const;

  /// The mask of a secret that `content` no longer holds; empty if there is none.
  std::string secret_missing_from(std::string_view content) const;

  /// The model may quote a value that it wrote itself. Gives such a quotation as text() has it, and any other
  /// unchanged. One that ends inside a value is no quotation, or it would confirm a guess at its beginning.
  std::string as_shown(std::string_view quotation) const;

 private:
  std::string_view value_of(const MaskSpan& span) const;

  std::string real_;
  std::vector<MaskSpan> spans_;
  std::string text_;
};

}  // namespace automata
