#pragma once

#include <string>

#include "net/http_client.hpp"

// What every reply says to the browser, so that only our own page can run, and no other can see ours.
namespace automata::web {

/// For the page's own files. `authority` is the request's Host, to which the page may open a WebSocket.
HttpHeaders page_headers(const std::string& content_type, const std::string& authority = "");

/// For anything else. Opened by itself, it gets an origin of its own and no script.
HttpHeaders data_headers(const std::string& content_type);

HttpHeaders download_headers(const std::string& name, const std::string& content_type);

}  // namespace automata::web
