#pragma once

#include <stop_token>
#include <string>
#include <utility>

namespace automata {

/// What llama-server had read when an agent last left it, kept in a file so that the next server need not
/// read it again. Any failure here only costs that time, so none is reported.
class SavedPrompt {
 public:
  SavedPrompt() = default;
  /// `name` is that of the file, in the directory that the server was given. It is saved on destruction.
  SavedPrompt(const std::string& base_url, std::string name);
  ~SavedPrompt();
  SavedPrompt(SavedPrompt&& other) noexcept
      : root_(std::move(other.root_)), name_(std::exchange(other.name_, {})) {}
  SavedPrompt& operator=(SavedPrompt&&) = delete;

  void restore(const std::stop_token& stop) const;

 private:
  void save() const;

  std::string root_;
  std::string name_;
};

/// Those of every port, since they may hold text that has been erased.
void delete_saved_prompts();

}  // namespace automata
