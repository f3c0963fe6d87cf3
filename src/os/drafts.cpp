#include "os/drafts.hpp"

#include <sys/file.h>

namespace automata {

bool sweep_if_draft(const OpenDirectory& directory, const std::string& name) {
  if (!name.starts_with(kDraftPrefix)) return false;
  const Fd draft = directory.open_file(name);
  if (!draft) return false;
  if (::flock(draft.get(), LOCK_SH | LOCK_NB) == 0) directory.remove(name);
  return true;
}

}  // namespace automata
