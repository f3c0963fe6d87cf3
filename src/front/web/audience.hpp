#pragma once

#include <list>
#include <string>
#include <vector>

#include "automata/json.hpp"
#include "net/http_server.hpp"

namespace automata::web {

/// Open event streams. It never waits for one: a client that falls too far behind is dropped.
/// For one thread at a time.
class Audience {
 public:
  /// Sends it `snapshot`, which is JSON text or empty, and then `missed`.
  /// `last` is how many turns this client wants of a later snapshot.
  void join(HttpReply reply, const std::vector<Json>& missed, const std::string& snapshot = "", int last = 0);

  void tell(const Json& event);
  void send_snapshots(const std::function<std::string(int last)>& make);
  /// Keeps proxies from closing a quiet stream.
  void murmur() { write(": \n\n"); }
  void dismiss();

  bool is_empty();

 private:
  struct Client {
    HttpReply stream;
    int last = 0;
    std::size_t snapshot_bytes = 0;  ///< It may be behind by so much more.

    bool take(const std::string& bytes);
  };
  void write(const std::string& bytes);

  std::list<Client> clients_;
};

}  // namespace automata::web
