#include "base/base64.hpp"

#include <openssl/evp.h>

#include <memory>

namespace automata {
namespace {

unsigned char* as_octets(char* bytes) { return static_cast<unsigned char*>(static_cast<void*>(bytes)); }
const unsigned char* as_octets(const char* bytes) {
  return static_cast<const unsigned char*>(static_cast<const void*>(bytes));
}

}  // namespace

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(
      EVP_EncodeBlock(as_octets(text.data()), as_octets(bytes.data()), static_cast<int>(bytes.size())));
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
  if (EVP_DecodeUpdate(context.get(), as_octets(bytes.data()), &size, as_octets(text.data()),
                       static_cast<int>(text.size())) < 0 ||
      EVP_DecodeFinal(context.get(), as_octets(bytes.data()) + size, &rest) < 0) {
    return std::nullopt;
  }
  bytes.resize(size + rest);
  return bytes;
}

}  // namespace automata
