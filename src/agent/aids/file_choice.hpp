#pragma once

#include <string>
#include <vector>

#include "agent/aids/request_reading.hpp"

// Which of a directory's small files a request is about.
namespace automata {

struct SmallFile {
  std::string path;
  std::string text;
};

/// Those that the request names, then those that these import, then those that hold a name that is to change.
std::vector<SmallFile> files_named(const std::vector<SmallFile>& files, const RequestReading& reading);

/// The best matches for the words.
std::vector<SmallFile> files_matching(const std::vector<SmallFile>& files,
                                      const std::vector<std::string>& words);

/// The one line that best matches the words; empty if none stands out, or that one is only a heading.
std::string line_matching(const SmallFile& file, const std::vector<std::string>& words);

bool holds_name(const SmallFile& file, const std::string& name);

struct Renaming {
  std::string from;
  std::string to;
};

/// The name that the request would have changed inside code; empty if none can be told.
Renaming renaming_in(const std::vector<SmallFile>& files, const RequestReading& reading);

}  // namespace automata
