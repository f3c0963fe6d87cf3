#include "tools/files/shown_file.hpp"

#include <algorithm>

#include "tools/files/text_files.hpp"

namespace automata {

ShownFile::ShownFile(Workspace& workspace, const Location& place) : file_(open_regular(place)) {
  // Of a larger file, the gate masks the part that is read.
  constexpr std::int64_t kLargestMasked = std::int64_t{16} << 20;
  if (place.status->size > kLargestMasked || !workspace.secrets().may_mask(place.path)) return;
  const MaskedText text = workspace.secrets().mask_file(place.path, read_at(file_, 0, place.status->size));
  if (text.has_masks()) masked_ = text.text();
}

std::string ShownFile::read(std::int64_t offset, std::size_t most) const {
  return masked_ ? masked_->substr(std::min<std::size_t>(offset, masked_->size()), most)
                 : read_at(file_, offset, most);
}

}  // namespace automata
