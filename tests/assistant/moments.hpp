#pragma once

#include <string>

#include "assistant/time/zone.hpp"

namespace automata::assistant {

/// Of "2027-02-01 08:00" or "2027-02-01 08:00:30".
inline Moment at(const std::string& text, const std::string& zone = "Asia/Tokyo") {
  using namespace std::chrono;
  const auto number = [&](std::size_t from, std::size_t length) {
    return from < text.size() ? std::stoi(text.substr(from, length)) : 0;
  };
  const local_days date(year(number(0, 4)) / number(5, 2) / number(8, 2));
  return Zone(zone).moment(date + hours(number(11, 2)) + minutes(number(14, 2)) + seconds(number(17, 2)));
}

}  // namespace automata::assistant
