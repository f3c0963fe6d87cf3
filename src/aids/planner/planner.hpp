#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "agent/loop/turn_loop.hpp"
#include "aids/request_words.hpp"

// Reads a request by its words, shows the files that it is about, and holds the grammar to the steps that it
// seems to call for.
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

/// What must survive when the file is written again for that request. Asked to change one part, a weak model
/// leaves out the others.
FileShape shape_to_keep(const SmallFile& file, const RequestReading& reading);

/// How a command that meets the wish may begin; empty if its words do not tell. A weak model knows a
/// program's arguments better than it knows which program to use.
std::vector<std::string> command_openings(const Wish& wish);

/// Changes the name in those of the files that hold it.
std::string renaming_command(const Renaming& renaming, const std::vector<SmallFile>& files);

struct FilesPreface {
  static constexpr std::size_t kMaxListed = 500;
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

/// A step that a request seems to call for.
struct PlannedStep {
  enum class Kind { write, command, run, answer, any };
  Kind kind = Kind::answer;
  std::string thought;                ///< Sets the model on its way; empty leaves it to think for itself.
  std::vector<std::string> subjects;  ///< The paths or commands to choose from; empty for any.
  /// For a step that may change what is there: the model must say yes to it, or the plan is given up.
  std::string question;
};

/// In order. Left to itself, a weak model does one part of a request, by rewriting some file, and says that
/// all is done. Empty where the request's words are unclear.
std::vector<PlannedStep> plan_steps(const FilesPreface& preface);

/// The new files that a first write may be to, whatever is asked for; empty for any.
std::vector<std::string> likely_targets(const FilesPreface& preface);

}  // namespace automata
