#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace automata {

/// Has the desktop open the URL, and does not wait. False where there is no desktop to do it.
/// No program is taken from the `writable` directories.
bool open_in_browser(const std::string& url, const std::vector<std::filesystem::path>& writable);

}  // namespace automata
