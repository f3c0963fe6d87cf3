#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "automata/server.hpp"

// Gets what a server needs: the engine and the model.
namespace automata {

/// On PATH, or else where the provisioning script puts it.
std::optional<std::filesystem::path> find_engine();

/// How a person gets the engine.
std::string engine_remedy();

std::filesystem::path get_engine(const ServerOptions& options, const std::stop_token& stop);

struct ModelFile {
  std::filesystem::path path;
  std::string name;
};

ModelFile get_model(const ServerOptions& options, const std::stop_token& stop);

}  // namespace automata
