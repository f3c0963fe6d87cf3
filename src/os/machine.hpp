#pragma once

#include <cstdint>
#include <string>

namespace automata {

struct Machine {
  std::int64_t memory = 0;      ///< Bytes, as is the next.
  std::int64_t gpu_memory = 0;  ///< 0 without a GPU worth using. On Apple silicon, the share it may take.
  bool has_avx2 = false;
};

Machine inspect_machine();

/// Whether a server could listen there now.
bool port_is_free(const std::string& host, int port);

}  // namespace automata
