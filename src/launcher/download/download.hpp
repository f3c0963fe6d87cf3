#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>

namespace automata {

struct Download {
  std::string url;
  std::string bearer;
  std::filesystem::path target;
  std::int64_t size = 0;
  std::string sha256;  ///< Not checked when empty.
};

/// The target appears only when it is whole and checked; until then the bytes are in a ".part" file, from
/// which a later call goes on. Returns the HTTP status, and throws Error for all but a refusal by the server.
int download_file(const Download& download, const std::function<void(std::int64_t bytes)>& on_progress,
                  const std::stop_token& stop);

}  // namespace automata
