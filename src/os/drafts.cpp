#include "os/drafts.hpp"

#include <sys/file.h>

namespace automata {

bool sweep_if_draft(const OpenFolder& folder, const std::string& name) {
  if (!name.starts_with(kDraftPrefix)) return false;
  const Fd draft = folder.open_file(name);
  if (!draft) return false;
  if (::flock(draft.get(), LOCK_SH | LOCK_NB) == 0) folder.remove(name);
  return true;
}

}  // namespace automata
