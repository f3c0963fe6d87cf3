#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agent/aids/request_words.hpp"

namespace automata {

/// One thing that a request asks for, as far as its words plainly show.
struct Wish {
  enum class Kind {
    write,          ///< A file's content is to change.
    rename_inside,  ///< A name in the files, and not of one.
    handle_files,   ///< Whole files are to be moved, copied, sorted or joined.
    remove,         ///< Whole files, or perhaps something in them.
    run,
    favour,  ///< "Can you", with a verb that is not known: perhaps a change, perhaps a question.
    // The rest are questions.
    count,
    compute,
    locate,
    ask,
  };
  Kind kind = Kind::ask;
  std::string clause;
  NamedFiles files;

  bool is_question() const { return kind >= Kind::count; }
};

/// Where the words are unclear, nothing is set.
struct RequestReading {
  std::vector<Wish> wishes;  ///< In the order asked.
  NamedFiles files;
  std::vector<std::string> key_words;
  std::vector<std::string> names;
  bool is_short = false;  ///< So that its wishes are likely to be all that it asks for.
  bool only_asks = false;
  bool speaks_of_running = false;  ///< Of tests or crashes, say, so that a change can be checked.
  bool speaks_of_a_fault = false;
  bool speaks_of_making = false;
  bool speaks_of_removing = false;
  bool speaks_of_the_directory = false;  ///< As "my", "here" or "file" do.
};

RequestReading read_request(std::string_view request, const std::vector<std::string>& directory_files);

}  // namespace automata
