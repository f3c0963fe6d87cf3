#pragma once

#include <cstdint>
#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "automata/server.hpp"
#include "launcher/engine.hpp"
#include "os/machine.hpp"

// Gets what a server needs: the engine and the model.
namespace automata {

struct ModelFile {
  std::string source;  ///< A path, or for MLX a repository too.
  std::string name;
  std::filesystem::path projector;
  std::int64_t bytes = 0;  ///< Of the weights; 0 when unknown.
  bool to_download = false;
  std::string repository;  ///< With the quant, if a GGUF file came from the hub.
};

struct Supplies {
  Role role;
  std::filesystem::path program;
  ModelFile model;
};

/// One for each of the backend's roles.
std::vector<Supplies> gather_supplies(const ServerOptions& options, const Machine& machine,
                                      const std::stop_token& stop);

}  // namespace automata
