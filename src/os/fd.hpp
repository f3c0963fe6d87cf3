#pragma once

#include <cstddef>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

namespace automata {

/// Owns a file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int descriptor) : descriptor_(descriptor) {}
  ~Fd();
  Fd(Fd&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    Fd old(std::exchange(descriptor_, std::exchange(other.descriptor_, -1)));
    return *this;
  }

  int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }
  Fd duplicate() const;

 private:
  int descriptor_ = -1;
};

/// Neither end is inherited by a child unless it is handed over.
struct Pipe {
  Pipe();
  Fd read_end;
  Fd write_end;
};

/// Throws Error with `what` and the meaning of errno.
[[noreturn]] void throw_system_error(std::string_view what);

/// Empty at the end of input.
std::string read_some(int descriptor, std::size_t max_bytes = std::size_t{64} * 1024);

/// Reads to the end of input, or until it has `max_bytes` bytes.
std::string read_up_to(int descriptor, std::size_t max_bytes);

/// `name` is for the error.
void write_all(int descriptor, std::string_view bytes, std::string_view name);

/// A descriptor that becomes readable when a token is triggered, so that poll() can wait for both.
class StopSignal {
 public:
  explicit StopSignal(const std::stop_token& stop) : callback_(stop, Wake{pipe_.write_end.get()}) {}
  int descriptor() const { return pipe_.read_end.get(); }

 private:
  struct Wake {
    int descriptor;
    void operator()() const;
  };
  Pipe pipe_;
  std::stop_callback<Wake> callback_;
};

}  // namespace automata
