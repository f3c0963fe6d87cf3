#include "front/terminal/remote_view.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace automata::terminal {

void RemoteView::catch_up(const std::vector<Event>& events, bool is_busy) {
  Recollection past;
  std::int64_t last_turn = 0;
  auto last_begun = events.end();
  tokens_used_ = 0;
  for (auto at = events.begin(); at != events.end(); ++at) {
    past.observe(*at);
    count_tokens(*at);
    if (const auto* turn = std::get_if<event::TurnStarted>(&*at)) {
      last_turn = turn->turn;
      last_begun = at;
    }
  }
  const bool is_own_undo = std::exchange(is_own_undo_, false);
  if (last_turn < told_turn_ && !is_own_undo) print_apart({Line(words_(phrase::kUndoneElsewhere), kDim)});

  const bool is_under_way = is_busy && last_turn > told_turn_ && !past.exchanges().back().is_finished;
  show_unseen(std::span(past.exchanges()).first(past.exchanges().size() - (is_under_way ? 1 : 0)));
  if (!is_under_way) {
    told_turn_ = last_turn;
    return;
  }
  display_.rest();
  std::for_each(last_begun, events.end(), [this](const Event& happened) { show(happened); });
}

void RemoteView::show_unseen(std::span<const PastExchange> exchanges) {
  const auto is_seen = [&](const PastExchange& exchange) {
    if (exchange.announcement) return told_keys_.contains(exchange.announcement->key);
    return exchange.turn.turn <= told_turn_ || (exchange.turn.turn == open_turn_ && !exchange.is_finished);
  };
  // A snapshot holds only the latest, so after an undo it may begin earlier than the one before.
  const auto first_seen = std::ranges::find_if(exchanges, is_seen);
  std::vector<PastExchange> unseen;
  std::remove_copy_if(first_seen == exchanges.end() ? exchanges.begin() : first_seen, exchanges.end(),
                      std::back_inserter(unseen), is_seen);
  for (const PastExchange& exchange : exchanges) {
    if (exchange.announcement) told_keys_.insert(exchange.announcement->key);
  }

  const bool is_first = std::exchange(is_new_, false);
  if (is_first && unseen.size() > kExchangesRecalled) {
    unseen.erase(unseen.begin(), unseen.end() - kExchangesRecalled);
    print_apart({Line(words_(phrase::kEarlierInBrowser), kDim)});
  }
  print_apart(recalled_lines(unseen, settings_, display_.is_live()));
  const auto speaks_up = [](const PastExchange& exchange) { return exchange.announcement.has_value(); };
  if (!is_first && std::ranges::any_of(unseen, speaks_up)) display_.ring();
}

void RemoteView::show(const Event& happened) {
  count_tokens(happened);
  if (const auto* said = std::get_if<event::Announcement>(&happened)) {
    if (!told_keys_.insert(said->key).second) return;
    print_apart(announcement_lines(*said, settings_));
    return display_.ring();
  }
  if (const auto* turn = std::get_if<event::TurnStarted>(&happened)) return begin_turn(*turn);
  display_.show(happened);
  if (std::holds_alternative<event::TurnFinished>(happened)) {
    told_turn_ = open_turn_;
    display_.gap();
  }
}

void RemoteView::begin_turn(const event::TurnStarted& turn) {
  open_turn_ = turn.turn;
  if (own_request_ && trim(*own_request_) == trim(turn.text)) {
    own_request_.reset();
  } else {
    display_.gap();
    display_.print(turn_lines(turn, settings_));
  }
  display_.begin(phrase::kWorking);
}

void RemoteView::count_tokens(const Event& happened) {
  if (const auto* request = std::get_if<event::RequestStarted>(&happened))
    is_step_ = request->purpose == event::RequestStarted::Purpose::step;
  if (const auto* reply = std::get_if<event::ReplyFinished>(&happened); reply != nullptr && is_step_)
    tokens_used_ = reply->usage.prompt_tokens + reply->usage.completion_tokens;
}

void RemoteView::print_apart(const Lines& lines) {
  const auto first = std::ranges::find_if_not(lines, &Line::empty);
  if (first == lines.end()) return;
  display_.gap();
  display_.print({first, lines.end()});
  display_.gap();
}

}  // namespace automata::terminal
