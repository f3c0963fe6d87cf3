#include "base/base64.hpp"

#include <openssl/evp.h>

#include <memory>

namespace automata {
namespace {

unsigned char* octets_to_fill(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }
const unsigned char* octets_of(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

}  // namespace

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(octets_to_fill(text), octets_of(bytes), static_cast<int>(bytes.size())));
  return text;
}

std::optional<std::string> decode_base64(std::string_view text) {
  // OpenSSL would take a hyphen for the end of a PEM block, and drop what follows.
  if (text.find('-') != std::string_view::npos) return std::nullopt;
  const std::unique_ptr<EVP_ENCODE_CTX, void (*)(EVP_ENCODE_CTX*)> context(EVP_ENCODE_CTX_new(),
                                                                           EVP_ENCODE_CTX_free);
  EVP_DecodeInit(context.get());
  std::string bytes(text.size() / 4 * 3 + 3, '\0');
  int size = 0;
  int rest = 0;
  if (EVP_DecodeUpdate(context.get(), octets_to_fill(bytes), &size, octets_of(text),
                       static_cast<int>(text.size())) < 0 ||
      EVP_DecodeFinal(context.get(), octets_to_fill(bytes) + size, &rest) < 0) {
    return std::nullopt;
  }
  bytes.resize(size + rest);
  return bytes;
}

}  // namespace automata
