#include "config/memory_files.hpp"

#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {

fs::path memory_store_path(const MemorySettings& memory) {
  fs::path path = memory.path.empty() ? data_directory() / "memory.sqlite" : memory.path;
  if (ascii_lower(path.extension().string()) == ".json") path.replace_extension(".sqlite");
  return real_path(path);
}

std::vector<fs::path> memory_store_files(const MemorySettings& memory) {
  const std::string store = memory_store_path(memory);
  return {store, store + "-wal", store + "-shm", store + "-journal"};
}

}  // namespace automata
