#include "workspace/committed_text.hpp"

#include "base/text.hpp"

namespace automata {

CommittedText::CommittedText(std::filesystem::path directory, Git git)
    : directory_(std::move(directory)),
      git_(std::move(git)),
      commit_(git_.output({directory_, {"rev-parse", "--quiet", "--verify", "HEAD"}})) {
  if (commit_) commit_ = std::string(trim(*commit_));
}

void CommittedText::find(const std::vector<std::string>& texts,
                         const std::function<void(std::string_view, std::string_view)>& on_line) const {
  if (!commit_ || texts.empty()) return;
  // As input, since anyone can read a process's arguments.
  const GitCall call{
      directory_,
      {"grep", "--no-color", "--no-line-number", "--no-column", "--no-full-name", "--no-recurse-submodules",
       "--null", "-I", "--fixed-strings", "-f", "-", commit_->empty() ? "--cached" : *commit_, "--", ":/"},
      join(texts, "\n") + "\n"};
  std::string pending;
  git_.stream(call, [&](std::string_view piece) {
    pending += piece;
    const std::size_t whole = pending.rfind('\n') + 1;
    for (std::string_view record : split_lines(std::string_view(pending).substr(0, whole))) {
      consume(record, *commit_ + ":");
      if (const std::size_t end = record.find('\0'); end != std::string_view::npos)
        on_line(record.substr(0, end), record.substr(end + 1));
    }
    pending.erase(0, whole);
  });
}

}  // namespace automata
