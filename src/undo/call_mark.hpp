#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "os/fd.hpp"

namespace automata {

/// A locked file that says which turn's call is under way in a working directory. If we die, the next agent
/// there finds it unlocked, and so does not take that call's changes for the person's.
class CallMark {
 public:
  CallMark() = default;
  CallMark(const std::filesystem::path& root, std::int64_t turn);
  /// Removes the mark, unless it is to stay.
  ~CallMark();
  CallMark(CallMark&&) noexcept = default;
  CallMark& operator=(CallMark&&) = delete;

  /// Those of the directory that no process holds. They stay unless told otherwise.
  static std::vector<CallMark> left_in(const std::filesystem::path& root);
  static void remove(std::int64_t turn);

  std::int64_t turn() const { return turn_; }
  void set_staying(bool stays) { stays_ = stays; }

 private:
  CallMark(std::int64_t turn, Fd lock) : turn_(turn), lock_(std::move(lock)), stays_(true) {}

  std::int64_t turn_ = 0;
  Fd lock_;
  bool stays_ = false;
};

}  // namespace automata
