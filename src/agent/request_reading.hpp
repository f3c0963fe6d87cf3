#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace automata {

/// What the words of a request, in English or Japanese, plainly show. Where they are unclear, nothing is set.
struct RequestReading {
  bool only_asks = false;  ///< A question, with no wish to have anything changed.
  bool wants_change = false;
  bool wants_run = false;     ///< It speaks of running, testing or crashing.
  bool wants_output = false;  ///< It also asks what comes of that.
  bool wants_arithmetic = false;
  bool handles_files = false;           ///< It speaks of copying, moving, sorting or joining.
  std::vector<std::string> file_names;  ///< Words such as "src/a.py", whether or not there is such a file.
  std::vector<std::string> key_words;   ///< In lower case.
};

RequestReading read_request(std::string_view request);

bool is_code_file(std::string_view name);

}  // namespace automata
