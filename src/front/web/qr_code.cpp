#include "front/web/qr_code.hpp"

#include <qrencode.h>

#include <memory>

#include "automata/error.hpp"
#include "os/shared_library.hpp"

namespace automata::web {
namespace {

// Loaded when first needed, so that it costs nothing at launch.
#ifdef __APPLE__
constexpr auto kQrencodeFile = "libqrencode.4.dylib";
#else
constexpr auto kQrencodeFile = "libqrencode.so.4";
#endif

}  // namespace

std::vector<std::string> qr_code(const std::string& text) {
  const SharedLibrary library(kQrencodeFile, "libqrencode-dev");
  const auto release = library.function<decltype(QRcode_free)>("QRcode_free");
  // A screen does not get dirty, and with the least correction the code fits a terminal of 24 rows.
  const std::unique_ptr<QRcode, decltype(release)> code(
      library.function<decltype(QRcode_encodeString8bit)>("QRcode_encodeString8bit")(text.c_str(), 0,
                                                                                     QR_ECLEVEL_L),
      release);
  if (!code) throw Error("The link is too long for a QR code. Use a shorter host name.");
  const auto width = static_cast<std::size_t>(code->width);
  std::vector<std::string> rows(width, std::string(width, '0'));
  for (std::size_t place = 0; place < width * width; ++place) {
    if ((code->data[place] & 1U) != 0) rows[place / width][place % width] = '1';
  }
  return rows;
}

}  // namespace automata::web
