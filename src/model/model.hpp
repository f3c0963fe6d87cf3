#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "automata/error.hpp"
#include "automata/events.hpp"
#include "automata/tool.hpp"
#include "media/images.hpp"

namespace automata {

struct ToolCall {
  enum class Fault { none, malformed, cut_off };  ///< A call with a fault is answered, and never run.
  std::string id;
  std::string name;
  Json arguments = Json::object();
  Fault fault = Fault::none;

  bool operator==(const ToolCall&) const = default;
};

struct Message {
  enum class Role { user, assistant, tool };
  Role role = Role::user;
  std::string text;
  std::string reasoning;
  std::vector<ToolCall> calls;
  std::string call_id;  ///< Of the call that a tool message answers.
  /// Where calls are written as text: the reply exactly as it came, which is what the server has cached.
  std::string written;
  std::string written_form;        ///< Which form of calls `written` uses.
  std::vector<ModelImage> images;  ///< Of a user or a tool message.
  bool is_filler = false;          ///< It is there only for a template that needs the roles to alternate.
};

struct ToolSpec {
  std::string name;
  std::string description;
  Json parameters;
  bool stands_in = false;  ///< It bears a real tool's name, but takes only an instruction for a sub-agent.
  Tool::Kind kind = Tool::Kind::other;
};

/// For a reply that should differ from the last.
struct Resampling {
  double least_temperature = 0;
  int seed = 0;  ///< A server that was started with one would otherwise sample the same again.
};

/// With a random seed.
Resampling resampling_at(double least_temperature);

/// What the runtime knows of the next step. It never changes the prompt.
struct StepGuide {
  /// Holds the server to a valid step, as `constrained` mode always does. What follows acts only then.
  bool is_held = false;
  bool must_call = false;  ///< Otherwise the model may answer.
  std::string way_out;     ///< With `must_call`: the one answer that it may still give, if any.
  /// By tool: all that its main argument may be.
  std::map<std::string, std::vector<std::string>> subjects;
  /// By path: how lines must begin, in this order, in a file that is written whole.
  std::map<std::string, std::vector<std::string>> kept_lines;
  /// By path: the passages that an edit may replace lines of. If there are any, it quotes the lines first and
  /// names their file last, since a weak model finds the right line more often than the right file.
  std::map<std::string, std::vector<std::string>> quotable;
  std::vector<std::string> barred_paths;  ///< How the path of a file that is written whole may not begin.
  std::vector<std::string> barred_tools;
  std::vector<std::string> barred_arguments;  ///< Optional ones, of any tool.
  /// Put into the model's mouth, to set it on its way. One that ends in a space is only a beginning.
  std::string thought;
  std::string answer_opening;

  // These act on any step.
  std::optional<Resampling> resampling;
  /// More than a right reply should take, or 0. One that reaches it ends with Stop::runaway.
  int max_tokens = 0;
  bool may_be_cut = false;  ///< It will be asked for again after Stop::unframed.
};

struct Request {
  std::string system;
  std::vector<Message> messages;
  std::vector<ToolSpec> tools;
  bool allow_calls = true;  ///< A side request lists the tools too, to keep the prefix, but wants only words.
  int max_tokens = 0;
  bool thinking = false;            ///< The conversation's switch.
  bool skips_thinking = false;      ///< This reply should begin at once, whatever the switch.
  bool has_thought_closed = false;  ///< The server is to see to that, by writing a blank thought first.
  bool spoken = false;              ///< As in AgentOptions.
  StepGuide guide;
  /// For a side request: the model's likeliest of these words, where the server can be held to them.
  std::vector<std::string> choices;
  std::string grammar;
  Json schema;
  /// Asked when the request has had to wait. If so, it is not sent, and the reply is empty.
  std::function<bool()> is_outdated;
};

struct Reply {
  enum class Stop {
    finished,
    length,
    rejected,  ///< The server could not parse what the model wrote.
    unframed,  ///< We cut it short, because it began a call in no syntax that a model is trained on.
    runaway,   ///< We cut it short, because it kept repeating itself, or passed the guide's limit.
  };
  Message message{.role = Message::Role::assistant};
  Stop stop = Stop::finished;
  Usage usage;
};

/// One blocking call, which streams its pieces to the listener. Tool modes and recovery are wrappers of it.
using Model = std::function<Reply(const Request&, const Listener&, const std::stop_token&)>;

/// For a wrapper: a listener that feeds the reply's text to `stream`, starts that afresh from `make` when the
/// reply is discarded, and passes all else on.
template <class Stream, class Make>
Listener feeding(Stream& stream, Make make, const Listener& notify) {
  return [&stream, make, &notify](const Event& event) {
    if (const auto* text = std::get_if<event::Text>(&event)) return stream.feed(text->text);
    if (std::holds_alternative<event::ReplyDiscarded>(event)) stream = make();
    notify(event);
  };
}

/// The request does not fit. The numbers are 0 where the server gave none.
struct ContextOverflow : Error {
  explicit ContextOverflow(const std::string& message, int window_size = 0, int prompt_size = 0)
      : Error(message), window(window_size), prompt_tokens(prompt_size) {}
  int window;
  int prompt_tokens;
};

/// Ends the turn with Outcome::Status::limited.
struct LimitReached : Error {
  using Error::Error;
};

/// The server has stopped answering.
struct ServerGone : Error {
  using Error::Error;
};

/// The server takes no `tools` for this model.
struct ToolsRefused : Error {
  using Error::Error;
};

/// On the high side for English and code, and near one token a character for Japanese.
int estimate_tokens(std::string_view text);
int estimate_tokens(const Message& message);
int estimate_tokens(const Request& request);

/// Nine letters and digits, the only form that every chat template accepts.
std::string new_call_id();

}  // namespace automata
