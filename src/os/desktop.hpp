#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace automata {

struct DesktopNotification {
  std::string title;
  std::string text;
  bool is_urgent = false;
};

// With these, the note's words are never an option, markup or a script.
std::vector<std::string> notify_send_arguments(const DesktopNotification& note);
std::vector<std::string> osascript_arguments(const DesktopNotification& note);

/// Throws UsageError if the program for it is missing, Error if that fails, or Cancelled.
/// The program is never taken from the `writable` directories.
void show_on_desktop(const DesktopNotification& note, const std::vector<std::filesystem::path>& writable,
                     const std::stop_token& stop);

/// Opens the URL without waiting. False if there is no desktop.
/// No program is taken from the `writable` directories.
bool open_in_browser(const std::string& url, const std::vector<std::filesystem::path>& writable);

}  // namespace automata
