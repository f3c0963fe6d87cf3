#include "os/process/piped_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "automata/error.hpp"

namespace automata {

PipedProcess::PipedProcess(Launch launch, Readers readers) : readers_(std::move(readers)) {
  // The kernel closes the lifeline however we die. The watcher then takes the steps that wind_down would.
  constexpr auto kScript = R"(( (
    trap '' TERM; read -r _ <&3
    command -p sleep 1; kill -s TERM 0
    command -p sleep 2; kill -s KILL 0
  ) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-)";
  launch.argv.insert(launch.argv.begin(), {"/bin/sh", "-c", kScript, "sh"});
  launch.input = input_.read_end.get();
  launch.output = output_.write_end.get();
  launch.errors = errors_.write_end.get();
  launch.handed_over = {lifeline_.read_end.get()};
  child_.emplace(launch);
  output_.write_end = {};
  errors_.write_end = {};
  for (const Pipe* pipe : {&input_, &wake_}) ::fcntl(pipe->write_end.get(), F_SETFL, O_NONBLOCK);
  thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

void PipedProcess::write(std::string_view bytes) {
  constexpr std::size_t kMaxUnsent = std::size_t{64} << 20;
  const std::scoped_lock lock(mutex_);
  if (unsent_.size() > kMaxUnsent) throw Error("It does not read its input.");
  unsent_ += bytes;
  wake();
}

void PipedProcess::serve(const std::stop_token& stop) {
  const std::stop_callback on_stop(stop, [this] { wake(); });
  try {
    readers_.ended(pump_until_end(stop));
  } catch (const std::exception& error) {
    readers_.ended(error.what());
  }
  readers_.output = readers_.errors = [](std::string_view) {};
  try {
    wind_down();
  } catch (const Error&) {
    child_->terminate();  // Its status is not to be had, so there is nothing to wait for.
  }
  child_.reset();
}

std::string PipedProcess::pump_until_end(const std::stop_token& stop) {
  // What the child left in the background may hold its output open, so the end of that is not the only sign.
  while (output_.read_end && !child_->status()) {
    if (stop.stop_requested()) return "It was stopped.";
    pump(Seconds(0.5));
  }
  for (const Stopwatch waited; waited.elapsed() < Seconds(1);) {
    const bool has_exited = child_->status().has_value();
    if (!pump(Seconds(0.005)) && has_exited) break;
  }
  const std::optional<int> status = child_->status();
  return status ? fmt::format("It exited with status {}.", *status) : "It closed its output.";
}

// False if the child had written nothing.
bool PipedProcess::pump(Seconds patience) {
  std::array watched{pollfd{output_.read_end.get(), POLLIN, 0}, pollfd{errors_.read_end.get(), POLLIN, 0},
                     pollfd{has_unsent() ? input_.write_end.get() : -1, POLLOUT, 0},
                     pollfd{wake_.read_end.get(), POLLIN, 0}};
  if (::poll(watched.data(), watched.size(), static_cast<int>(patience.count() * 1000)) <= 0) return false;
  const auto& [output, errors, input, woken] = watched;
  if (woken.revents != 0) read_some(woken.fd);
  if (input.revents != 0) {
    const std::scoped_lock lock(mutex_);
    unsent_.erase(0, std::max<ssize_t>(::write(input.fd, unsent_.data(), unsent_.size()), 0));
  }
  const auto pass_on = [](Fd& source, const auto& reader) {
    if (const std::string piece = read_some(source.get()); piece.empty()) {
      source = {};
    } else {
      reader(piece);
    }
  };
  if (errors.revents != 0) pass_on(errors_.read_end, readers_.errors);
  if (output.revents != 0) pass_on(output_.read_end, readers_.output);
  return output.revents != 0 || errors.revents != 0;
}

void PipedProcess::wind_down() {
  const auto ends_within = [&](Seconds grace) {
    for (const Stopwatch waited; !child_->status() && waited.elapsed() < grace; pump(Seconds(0.005))) {
      if (!has_unsent()) input_.write_end = {};
    }
    return child_->status().has_value();
  };
  if (ends_within(Seconds(1))) return;
  child_->terminate();
  ends_within(Seconds(2));
}

void PipedProcess::wake() const {
  [[maybe_unused]] const auto written = ::write(wake_.write_end.get(), "!", 1);
}

bool PipedProcess::has_unsent() {
  const std::scoped_lock lock(mutex_);
  return !unsent_.empty();
}

}  // namespace automata
