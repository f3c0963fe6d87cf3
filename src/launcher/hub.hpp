#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "automata/error.hpp"
#include "automata/events.hpp"

namespace automata {

/// A Hugging Face repository of GGUF files, written `owner/name[:quant]`.
struct HubModel {
  std::string repository;
  std::string quant;  ///< Empty for Q4_K_M, or else whatever there is.
};

/// The hub cannot be reached, or will not give us the model.
struct HubRefused : Error {
  using Error::Error;
};

struct HubFile {
  std::string path;
  std::int64_t size = 0;
  std::string sha256;
};

std::optional<HubModel> parse_hub_model(const std::string& text);

/// The file of that quant, or all its parts in order. Empty if there is none, or a part is missing.
std::vector<HubFile> choose_files(std::vector<HubFile> files, const std::string& quant);

/// Looks only on the disk.
std::optional<std::filesystem::path> downloaded_model(const HubModel& model);

/// Asks first if it is over 5 GB. A download that was cut short goes on where it stopped.
std::filesystem::path download_model(const HubModel& model, const Listener& notify, const Approver& approve,
                                     const std::stop_token& stop);

}  // namespace automata
