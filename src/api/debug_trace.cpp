#include <fmt/format.h>

#include "api/agent_impl.hpp"
#include "os/clock.hpp"

namespace automata {
namespace {

// Follows one agent. An event that is not worth a line gives an empty one.
class StepTrace {
 public:
  std::string operator()(const event::RequestStarted& request) {
    using Purpose = event::RequestStarted::Purpose;
    if (request.purpose == Purpose::step) return fmt::format("step {}", ++steps_);
    return request.purpose == Purpose::title ? "title" : "summary";
  }

  std::string operator()(const event::ToolStarted& /*started*/) {
    call_ = {};
    return "";
  }

  std::string operator()(const event::ToolFinished& finished) const {
    return fmt::format("tool {}: {:.3f} s, {} bytes{}", finished.name, call_.elapsed().count(),
                       finished.result.size(), finished.ok ? "" : ", failed");
  }

  std::string operator()(const auto& /*other*/) const { return ""; }

 private:
  int steps_ = 0;
  Stopwatch call_;
};

}  // namespace

Listener with_debug_trace(Listener listener) {
  if (!listener) return listener;
  return [listener = std::move(listener), own = StepTrace(),
          sub_agent = StepTrace()](const Event& event) mutable {
    listener(event);
    if (std::holds_alternative<event::TurnStarted>(event)) own = {};
    if (std::holds_alternative<event::ToolStarted>(event)) sub_agent = {};
    const auto* nested = std::get_if<event::Nested>(&event);
    const std::string line =
        nested != nullptr ? std::visit(sub_agent, nested->event) : std::visit(own, event);
    if (!line.empty())
      listener(event::Notice{event::Notice::Level::debug, (nested != nullptr ? "sub-agent " : "") + line});
  };
}

}  // namespace automata
