#include "front/web/qr_code.hpp"

#include <qrencode.h>

#include <memory>

#include "automata/error.hpp"
#include "os/shared_library.hpp"

namespace automata::web {

std::vector<std::string> qr_code(const std::string& text) {
  constexpr SharedLibrary kQrencode{"libqrencode.so.4", "libqrencode4", "qrencode"};
  const auto encode = AUTOMATA_IMPORT(kQrencode, QRcode_encodeString8bit);
  // A screen does not get dirty, and with the least error correction the code fits a terminal of 24 rows.
  const std::unique_ptr<QRcode, void (*)(QRcode*)> code(encode(text.c_str(), 0, QR_ECLEVEL_L),
                                                        AUTOMATA_IMPORT(kQrencode, QRcode_free));
  if (!code) throw Error("The link is too long for a QR code. Use a shorter host name.");
  const auto width = static_cast<std::size_t>(code->width);
  std::vector<std::string> rows(width, std::string(width, '0'));
  for (std::size_t place = 0; place < width * width; ++place) {
    if ((code->data[place] & 1U) != 0) rows[place / width][place % width] = '1';
  }
  return rows;
}

}  // namespace automata::web
