#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "launcher/download/hub.hpp"
#include "launcher/download/supplies.hpp"

namespace automata {

/// Gets the engine and the model of one role.
class Supplier {
 public:
  /// `share` is the part of the machine that a model of our own choice may take.
  Supplier(const ServerOptions& options, const Role& role, const Machine& share, const std::stop_token& stop)
      : options_(options), role_(role), share_(share), stop_(stop) {}

  std::filesystem::path engine() const;

  /// `weigh` is told the model's size before any download.
  ModelFile model(const std::function<void(std::int64_t)>& weigh) const;

 private:
  using Weigh = std::function<void(std::int64_t)>;

  ModelFile own_choice(const Weigh& weigh) const;
  std::optional<ModelFile> on_disk(const HubModel& model) const;
  ModelFile from_hub(const HubModel& model, const Weigh& weigh) const;
  ModelFile in_file(const std::filesystem::path& file) const;
  bool needs_projector() const;
  std::filesystem::path provision(std::string_view what) const;
  void tell(std::string text) const;

  const ServerOptions& options_;
  const Role& role_;
  Machine share_;
  const std::stop_token& stop_;
};

}  // namespace automata
