#include "model/special_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "base/text.hpp"

namespace automata {
namespace {

constexpr std::string_view kTokenBreak = "\u200B";
constexpr std::size_t kLongestToken = 80;

// One that does not end in its bracket stands for all that begin so.
constexpr std::string_view kFamilyTokens =
    "<think> </think> <tool_call> </tool_call> <tool_response> </tool_response> "  // Qwen, and many after it
    "<start_of_ <end_of_ <bos> <eos> <image_soft_token> <start_function_ <end_function_ "    // Gemma
    "[INST] [/INST] [SYSTEM_PROMPT] [/SYSTEM_PROMPT] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] "  // Mistral
    "[TOOL_CALLS] [TOOL_RESULTS] [/TOOL_RESULTS] [TOOL_CONTENT] [THINK] [/THINK] [IMG_BREAK] [IMG_END] "
    "[gMASK] <sop> <eop> <arg_key> </arg_key> <arg_value> </arg_value> "  // GLM
    "<SPECIAL_ <extra_id_ <TOOLCALL> </TOOLCALL> "                        // Nemotron
    "<seed: </seed: <minimax: </minimax: ]~b] ]~!b[ [e~[ <BOS_TOKEN> "    // Seed-OSS, MiniMax, Command
    "<fake_token_around_image> <__media__>";                              // SmolVLM, llama-server

// The inside of a tag whose "<" comes just before `rest`; empty if there is none.
std::string_view inside_of_tag(std::string_view rest) {
  rest = rest.substr(0, kLongestToken);
  const std::size_t end = rest.find_first_of("<> \t\r\n");
  return end != std::string_view::npos && rest[end] == '>' ? rest.substr(0, end) : std::string_view();
}

bool has_token_shape(std::string_view rest) {
  std::string_view name = inside_of_tag(rest);
  // With another token's break inside it, it would not be known again.
  if (name.size() < 3 || contains(name, kTokenBreak) || name.find_first_of("[]") != std::string_view::npos)
    return false;
  consume(name, "/");
  return name.starts_with('|') || name.starts_with("｜") || name.ends_with('|');
}

// Restores a text that comes in pieces. Only what follows a break is ever held back.
class RestoredStream {
 public:
  RestoredStream(const SpecialTokens& tokens, const Listener& notify) : tokens_(tokens), notify_(notify) {}

  void pass(const Event& event) {
    if (std::holds_alternative<event::ReplyDiscarded>(event)) {
      last_.reset();
      pending_ = " ";
    }
    Event piece = event;
    std::string* text = text_of(piece);
    if (text == nullptr || text->empty()) return notify_(event);
    if (last_ && last_->index() != event.index()) finish();
    last_ = event;
    pending_ += *text;
    *text = take(settled_size());
    if (!text->empty()) notify_(piece);
  }

  void finish() {
    if (last_ && pending_.size() > 1) {
      *text_of(*last_) = take(pending_.size());
      notify_(*last_);
    }
    pending_ = " ";
  }

 private:
  static std::string* text_of(Event& event) {
    if (auto* words = std::get_if<event::Text>(&event)) return &words->text;
    if (auto* thought = std::get_if<event::Reasoning>(&event)) return &thought->text;
    auto* draft = std::get_if<event::CallDraft>(&event);
    return draft == nullptr ? nullptr : &draft->text;
  }

  std::size_t settled_size() const {
    const std::string_view text = pending_;
    std::size_t at = text.rfind(kTokenBreak);
    if (at == std::string_view::npos || text.size() - at > kLongestToken + kTokenBreak.size() ||
        text.find_first_of(" \n", at) != std::string_view::npos)
      return text.size();
    while (text.substr(0, at).ends_with(kTokenBreak)) at -= kTokenBreak.size();
    return std::max<std::size_t>(at, 1);
  }

  std::string take(std::size_t size) {
    std::string text = tokens_.restore(std::string_view(pending_).substr(0, size)).substr(1);
    pending_.erase(0, size - 1);
    return text;
  }

  const SpecialTokens& tokens_;
  const Listener& notify_;
  std::optional<Event> last_;
  std::string pending_ = " ";  ///< Its first byte has been passed on, and may begin a token.
};

using Respell = std::function<std::string(std::string_view)>;

void respell_strings(Json& value, const Respell& respell) {
  if (auto* text = value.get_ptr<std::string*>()) *text = respell(*text);
  if (!value.is_structured()) return;
  for (Json& item : value) respell_strings(item, respell);
}

void respell_message(Message& message, const Respell& respell) {
  for (std::string* text : {&message.text, &message.reasoning, &message.written}) *text = respell(*text);
  for (ToolCall& call : message.calls) respell_strings(call.arguments, respell);
}

// A grammar must hold the model to what it was shown.
void respell_guide(StepGuide& guide, const Respell& respell) {
  for (std::string* text : {&guide.thought, &guide.answer_opening}) *text = respell(*text);
  for (auto* lists : {&guide.subjects, &guide.kept_lines, &guide.quotable}) {
    std::map<std::string, std::vector<std::string>> respelled;
    for (auto& [key, texts] : *lists) {
      std::ranges::transform(texts, texts.begin(), respell);
      respelled.emplace(respell(key), std::move(texts));
    }
    *lists = std::move(respelled);
  }
}

Request respelled_request(Request request, const Respell& respell) {
  request.system = respell(request.system);
  for (Message& message : request.messages) respell_message(message, respell);
  for (ToolSpec& tool : request.tools) {
    tool.description = respell(tool.description);
    respell_strings(tool.parameters, respell);
  }
  respell_guide(request.guide, respell);
  return request;
}

}  // namespace

SpecialTokens::SpecialTokens(const std::vector<std::string>& more) : tokens_(more) {
  for (const std::string_view token : split(kFamilyTokens, ' ')) tokens_.emplace_back(token);
  // A server may name anything.
  std::erase_if(tokens_, [](const std::string& token) {
    return token.size() < 3 || token.size() > kLongestToken || contains(token, " ") ||
           contains(token, "\n") || std::ispunct(static_cast<unsigned char>(token.front())) == 0;
  });
  for (const std::string& token : tokens_) first_bytes_.set(static_cast<unsigned char>(token.front()));
}

bool SpecialTokens::is_token(char first, std::string_view rest) const {
  return (first == '<' && has_token_shape(rest)) || std::ranges::any_of(tokens_, [&](std::string_view token) {
           return token.front() == first && rest.starts_with(token.substr(1));
         });
}

std::string SpecialTokens::respaced(std::string_view text, bool adds) const {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!first_bytes_[static_cast<unsigned char>(text[at])]) continue;
    std::string_view rest = text.substr(at + 1);
    const bool is_broken = rest.starts_with(kTokenBreak);
    while (consume(rest, kTokenBreak)) continue;
    if ((!adds && !is_broken) || !is_token(text[at], rest)) continue;
    result.append(text.substr(copied, at + 1 - copied)).append(adds ? kTokenBreak : "");
    copied = at + 1 + (adds ? 0 : kTokenBreak.size());
  }
  return result.append(text.substr(copied));
}

std::vector<std::string> ambiguous_tokens() {
  return {"<s>", "</s>", "<unk>", "<pad>", "<image>", "[ARGS]", "[IMG]"};
}

std::vector<std::string> tags_in_template(std::string_view source) {
  constexpr std::size_t kMaxTags = 200;
  const SpecialTokens known({});
  std::vector<std::string> tags;
  for (std::size_t at = source.find_first_of("<["); at < source.size() && tags.size() < kMaxTags;
       at = source.find_first_of("<[", at + 1)) {
    const bool is_angled = source[at] == '<';
    const std::string_view rest = source.substr(at + 1, kLongestToken);
    const std::string_view name = is_angled ? inside_of_tag(rest) : rest.substr(0, rest.find(']'));
    const auto belongs = [&](unsigned char byte) {
      return byte == '/' || byte == '_' || byte == '|' || std::isupper(byte) != 0 ||
             (is_angled && (std::isalnum(byte) != 0 || byte == ':' || byte == '-' || byte >= 0x80));
    };
    if (name.empty() || name.size() == rest.size() || !std::ranges::all_of(name, belongs)) continue;
    const std::string tag(source.substr(at, name.size() + 2));
    if (known.escape(tag) == tag && std::ranges::count(tags, tag) == 0) tags.push_back(tag);
  }
  return tags;
}

Model with_tokens_as_text(Model inner, SpecialTokens tokens) {
  return [inner = std::move(inner), tokens = std::move(tokens)](
             const Request& request, const Listener& notify, const std::stop_token& stop) {
    RestoredStream stream(tokens, notify);
    Reply reply = inner(respelled_request(request, std::bind_front(&SpecialTokens::escape, &tokens)),
                        std::bind_front(&RestoredStream::pass, &stream), stop);
    stream.finish();
    respell_message(reply.message, std::bind_front(&SpecialTokens::restore, &tokens));
    return reply;
  };
}

}  // namespace automata
