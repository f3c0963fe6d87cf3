#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace automata {

class Sha256 {
 public:
  Sha256();
  void add(std::string_view bytes);
  /// Ends the digest.
  std::string hex();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string sha256(std::string_view bytes);

/// Lower-case letters and digits.
std::string random_id(std::size_t length);

}  // namespace automata
