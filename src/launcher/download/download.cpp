#include "launcher/download/download.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"
#include "net/http_client.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

constexpr int kOk = 200;

std::string digest_of_file(const fs::path& file, const std::stop_token& stop) {
  const Fd input = open_for_reading(file);
  Sha256 digest;
  for (std::string piece; !(piece = read_some(input.get(), std::size_t{1} << 20)).empty();) {
    if (stop.stop_requested()) throw Cancelled();
    digest.add(piece);
  }
  return digest.hex();
}

int fetch_rest(const Download& download, const fs::path& part,
               const std::function<void(std::int64_t)>& on_progress, const std::stop_token& stop) {
  const Fd output = open_for_append(part);
  auto size = static_cast<std::int64_t>(fs::file_size(part));
  if (size >= download.size) return kOk;
  bool first = true;
  Stopwatch since_shown;
  const auto save = [&](int status, std::string_view bytes) {
    if (std::exchange(first, false) && status == kOk)
      fs::resize_file(part, size = 0);  // The range was ignored.
    size += std::ssize(bytes);
    if (size > download.size) throw Error(download.url + " is larger than the hub says. Try again later.");
    write_all(output.get(), bytes, part.string());
    if (since_shown.elapsed() < Seconds(0.1) && size < download.size) return;
    since_shown = {};
    on_progress(size);
  };
  on_progress(size);
  return HttpClient()
      .send({.url = download.url,
             .bearer = download.bearer,
             .follow_redirects = true,
             .range_from = size,
             .patience = [] { return Seconds(120); },
             .on_data = save},
            stop)
      .status;
}

}  // namespace

int download_file(const Download& download, const std::function<void(std::int64_t)>& on_progress,
                  const std::stop_token& stop) {
  const fs::path directory = private_directory(download.target.parent_path());
  const fs::path part = download.target.string() + ".part";
  const Fd lock = wait_for_lock(directory / ".lock", stop);
  if (fs::exists(download.target)) return kOk;

  const auto needed =
      static_cast<double>(download.size) - static_cast<double>(fs::exists(part) ? fs::file_size(part) : 0);
  if (needed > static_cast<double>(fs::space(directory).available)) {
    throw Error(fmt::format(
        "The download needs {:.1f} GB in {}. Free some space, or set XDG_CACHE_HOME to a larger disk.",
        needed / 1e9, directory.string()));
  }
  constexpr int kAttempts = 4;
  std::uintmax_t furthest = 0;
  for (int attempt = 1;; ++attempt) {
    try {
      if (const int status = fetch_rest(download, part, on_progress, stop); status / 100 != 2) return status;
      break;
    } catch (const NetworkError& error) {
      if (const std::uintmax_t size = fs::file_size(part); size > furthest) {
        furthest = size;
        attempt = 1;  // A long download may break often, and still get there.
      }
      if (attempt == kAttempts)
        throw Error(fmt::format("The download broke off ({}). Run the command again to go on with it.",
                                error.what()));
      pause_for(Seconds(0.2 * attempt * attempt), stop);
    }
  }
  if (static_cast<std::int64_t>(fs::file_size(part)) != download.size ||
      (!download.sha256.empty() && digest_of_file(part, stop) != download.sha256)) {
    fs::remove(part);
    throw Error(download.target.filename().string() +
                " arrived damaged, and was removed. Run the command again.");
  }
  fs::rename(part, download.target);
  return kOk;
}

}  // namespace automata
