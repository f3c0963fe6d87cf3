#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "agent/aids/file_choice.hpp"
#include "agent/history/entry.hpp"
#include "automata/settings.hpp"
#include "workspace/workspace.hpp"

// What the runtime puts before the person's words. It goes there, and not into the system prompt, because it
// changes, and a changed system prompt makes the server read everything again.
namespace automata {

/// One line.
std::string time_preface(const Settings& settings,
                         std::chrono::system_clock::time_point time = std::chrono::system_clock::now());

/// That line is as long as a short request. So it is left out for an agent that can run `date`, sets no
/// reminders, and has been told the time within this hour.
std::string time_preface_after(std::span<const Entry> entries, const Settings& settings);

struct FilesPreface {
  static constexpr std::size_t kMostListed = 500;
  std::string text;
  std::vector<SmallFile> shown;    ///< The files whose whole content it holds.
  std::vector<std::string> names;  ///< The directory's files.
  bool lists_all = false;
  bool nothing_matches = false;  ///< Every file was searched for the request's words.
  /// No earlier turn, no attachment and no tool but the file tools could have a bearing on the request.
  bool stands_alone = false;
  RequestReading reading;
};

/// With no text, and no file shown.
FilesPreface look_at_request(const Workspace& workspace, const std::string& request);

/// Adds the names of the directory's files, and the content of the small ones that the request is about. That
/// saves a weak model the steps in which it most often goes astray.
void show_files(FilesPreface& preface, Workspace& workspace, std::size_t max_bytes);

}  // namespace automata
