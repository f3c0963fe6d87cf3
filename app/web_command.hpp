#pragma once

#include <stop_token>

#include "front/web/site.hpp"

namespace automata {

/// How the person is led to the page.
struct Greeting {
  bool no_browser = false;
  bool hides_token = false;
};

/// `web` and `daemon`: serves until the token is triggered. Returns the exit status.
int serve_site(const Settings& settings, const SettingsRequest& request, const web::SiteOptions& options,
               const Greeting& greeting, const std::stop_token& stop);

}  // namespace automata
