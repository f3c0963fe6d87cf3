#include "model/model_stack.hpp"

#include <fmt/format.h>

#include "config/names.hpp"
#include "model/calls/recovery.hpp"
#include "model/calls/text_form.hpp"
#include "model/calls/time_line.hpp"
#include "model/client/priority_lock.hpp"
#include "model/client/sampling.hpp"
#include "model/constrained/step_text.hpp"
#include "model/special_tokens.hpp"

namespace automata {
namespace {

Model with_call_recovery(Model inner) {
  return [inner = std::move(inner)](const Request& request, const Listener& notify,
                                    const std::stop_token& stop) {
    Reply reply = complete_with_recovery(inner, request, {request.tools}, notify, stop);
    reply.message.written.clear();  // The history holds the calls as real ones.
    return reply;
  };
}

Model with_readable_drafts(Model inner) {
  return [inner = std::move(inner)](const Request& request, const Listener& notify,
                                    const std::stop_token& stop) {
    DraftDecoder decoder;
    const auto decoded = [&](const Event& event) {
      const auto* draft = std::get_if<event::CallDraft>(&event);
      if (std::holds_alternative<event::ReplyDiscarded>(event)) decoder = {};
      notify(draft == nullptr ? event : event::CallDraft{draft->name, decoder.add(draft->text), draft->call});
    };
    return inner(request, decoded, stop);
  };
}

Model held_to_choices(Model inner) {
  return [inner = std::move(inner)](const Request& request, const Listener& notify,
                                    const std::stop_token& stop) {
    Request held = request;
    held.grammar = choice_grammar(request.choices);
    return inner(held, notify, stop);
  };
}

Model never_thinking(Model inner) {
  return [inner = std::move(inner)](Request request, const Listener& notify, const std::stop_token& stop) {
    request.thinking = false;
    return inner(request, notify, stop);
  };
}

}  // namespace

ModelStack::ModelStack(const Settings& settings, ChatClient client, bool has_tools, const Listener& notify,
                       bool gives_way)
    : settings_(settings),
      client_(std::move(client)),
      mode_(settings.tool_mode.value_or(ToolMode::native)),
      gives_way_(gives_way) {
  if (std::string warning = unread_sampling(settings, server().dialect); !warning.empty())
    notify(event::Notice{event::Notice::Level::warning, std::move(warning)});
  const bool has_calls = server().tools.value_or(true) || needs_calls_as_text(server());
  if (!has_tools || mode_ != ToolMode::native || has_calls) return;
  if (!settings.tool_mode) {
    leave_native_mode(notify);
    return;
  }
  notify(
      event::Notice{event::Notice::Level::warning,
                    "The server says that this model has no tool calls, so it may never see the tools. Take "
                    "`tool_mode` out of agent.toml, or set it to \"constrained\"."});
}

void ModelStack::leave_native_mode(const Listener& notify) {
  mode_ = server().dialect.constraint == Dialect::Constraint::none ? ToolMode::prompt : ToolMode::constrained;
  notify(event::Notice{.text = fmt::format("This model has no tool calls of its own, so tool_mode is \"{}\".",
                                           name_of(mode_))});
  if (mode_ == ToolMode::constrained && settings_.enable_thinking == true) {
    notify(event::Notice{event::Notice::Level::warning,
                         "`enable_thinking` does nothing in that mode. To let it think, set tool_mode to "
                         "\"prompt\"."});
  }
}

Reply ModelStack::complete(const Request& request, const Listener& notify, const std::stop_token& stop) {
  try {
    return model_for(request)(request, notify, stop);
  } catch (const ToolsRefused&) {
    if (settings_.tool_mode || mode_ != ToolMode::native) throw;
    leave_native_mode(notify);
    return model_for(request)(request, notify, stop);
  }
}

bool ModelStack::shows_examples() const {
  return mode_ == ToolMode::constrained && aid_is_on(settings_, Aid::examples);
}

int ModelStack::example_tokens(const Request& request) const {
  if (!shows_examples() || request.tools.empty()) return 0;
  const Request taught =
      with_worked_examples({.system = request.system, .tools = request.tools, .spoken = request.spoken});
  return estimate_tokens(Request{.messages = taught.messages});
}

Model ModelStack::model_for(const Request& request) {
  Model model = in_tool_mode(request);
  // A held answer stands inside its step.
  if (mode_ == ToolMode::constrained || request.guide.is_held) model = without_time_line(std::move(model));
  // On the outside, where reasoning, words and calls have been told apart, since each has its own limit.
  if (aid_is_on(settings_, Aid::loop_guard)) model = with_runaway_guard(std::move(model));
  // Outside of all that reads a reply, so that a token which the model quotes is text there too.
  model = with_tokens_as_text(std::move(model), SpecialTokens(server().special_tokens));
  if (server().dialect.one_at_a_time) model = one_at_a_time(std::move(model), settings_.base_url);
  return gives_way_ ? giving_way(std::move(model), settings_.base_url) : model;
}

Model ModelStack::in_tool_mode(const Request& request) {
  Model model = std::bind_front(&ChatClient::complete, &client_);
  if (aid_is_on(settings_, Aid::loop_guard)) model = with_blank_watch(std::move(model));
  const bool constrained = mode_ == ToolMode::constrained && !request.tools.empty();
  const auto taught = [&](Model inner) -> Model {
    if (!shows_examples()) return inner;
    return [inner = std::move(inner)](const Request& asked, const Listener& notify,
                                      const std::stop_token& stop) {
      return inner(with_worked_examples(asked), notify, stop);
    };
  };
  const Dialect::Constraint constraint = server().dialect.constraint;
  const bool has_grammar = constraint == Dialect::Constraint::grammar;
  const auto controlled = [&](Model inner) -> Model {
    return std::bind_front(&ThinkingControl::complete, &thinking_, std::move(inner));
  };
  if (constrained && has_grammar)
    return taught(in_grammar_mode(never_thinking(controlled(std::move(model)))));
  model = controlled(with_thoughts_apart(std::move(model)));
  if (has_grammar && !request.choices.empty()) model = held_to_choices(std::move(model));
  model = without_time_line(std::move(model));
  if (request.tools.empty()) return model;
  if (constrained) return taught(with_readable_drafts(in_schema_mode(never_thinking(std::move(model)))));
  const bool recovery = aid_is_on(settings_, Aid::recovery);
  const bool is_held = request.guide.is_held && constraint != Dialect::Constraint::none;
  if (is_held) {
    if (mode_ == ToolMode::prompt) model = on_fenced_prompt(std::move(model));
    model = has_grammar ? held_by_grammar(std::move(model))
                        : with_readable_drafts(held_by_schema(std::move(model)));
    return recovery ? with_call_recovery(std::move(model)) : model;
  }
  if (mode_ == ToolMode::prompt) return with_readable_drafts(in_prompt_mode(std::move(model), recovery));
  if (has_grammar && request.allow_calls && request.guide.may_be_cut)
    model = without_unframed_calls(std::move(model));
  return with_readable_drafts(recovery ? with_call_recovery(std::move(model)) : std::move(model));
}

}  // namespace automata
