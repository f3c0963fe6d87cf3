#pragma once

#include <functional>

#include "automata/doctor.hpp"

namespace automata {

using Report = std::function<void(const Finding&)>;

/// The server, its model, window, tool calling, vision and speed.
void check_model(const Settings& settings, const Report& report, const Listener& notify,
                 const std::stop_token& stop);

/// Whether llama-server is there, and uses the machine's GPU and vector instructions.
void check_engine(const Settings& settings, const Report& report, const std::stop_token& stop);

/// Whether devices can be heard and spoken to, by trying both.
void check_speech(const Settings& settings, const Report& report, const std::stop_token& stop);

}  // namespace automata
