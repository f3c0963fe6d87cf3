#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// llama.cpp takes images only with a second file beside the model, its projector.
namespace automata {

/// How far a file's name shows that it belongs to a model.
enum class Kinship {
  stranger,  ///< Named for another model.
  unnamed,   ///< Such as mmproj-F16.gguf.
  named,
};

/// Of these files, the closest projector, with at least that kinship; among equals, the one at 16 bits.
std::optional<std::string> choose_projector(const std::vector<std::string>& files, const std::string& model,
                                            Kinship least);

/// The same, among the files of a directory.
std::optional<std::filesystem::path> projector_in(const std::filesystem::path& directory,
                                                  const std::filesystem::path& model, Kinship least);

}  // namespace automata
