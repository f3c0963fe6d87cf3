#include "undo/call_mark.hpp"

#include <climits>

#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

fs::path marks_directory() { return data_directory() / "calls"; }

}  // namespace

CallMark::CallMark(const fs::path& root, std::int64_t turn) : turn_(turn) {
  remove(turn);
  lock_ = try_lock(private_directory(marks_directory()) / std::to_string(turn));
  if (lock_) write_all(lock_.get(), root.native(), marks_directory().native());
}

CallMark::~CallMark() {
  if (lock_ && !is_kept_) remove(turn_);
}

void CallMark::remove(std::int64_t turn) {
  std::error_code ignored;
  fs::remove(marks_directory() / std::to_string(turn), ignored);
}

std::vector<CallMark> CallMark::abandoned_in(const fs::path& root) {
  std::vector<CallMark> marks;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(marks_directory(), ignored)) {
    if (read_file_head(file, PATH_MAX) != root.native()) continue;
    Fd lock = try_lock(file);
    if (!lock) continue;
    // It is empty if its call has just ended, and we have recreated it.
    const bool is_abandoned = read_file_head(file, PATH_MAX) == root.native();
    CallMark mark(leading_number(file.filename().native()), std::move(lock));
    mark.set_kept(is_abandoned);
    if (is_abandoned) marks.push_back(std::move(mark));
  }
  return marks;
}

}  // namespace automata
