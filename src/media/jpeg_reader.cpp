#include "media/jpeg_reader.hpp"

#include <cstdio>
#include <exception>
// This takes FILE for granted.
#include <jpeglib.h>
// Its numbers depend on the version, which the last one states.
#include <jerror.h>

namespace automata {
namespace {

struct BrokenJpeg : std::exception {};

[[noreturn]] void refuse_jpeg(j_common_ptr /*state*/) { throw BrokenJpeg(); }

// Cameras' files often earn a harmless warning. One that was cut short would come out part grey.
void note_jpeg_warning(j_common_ptr state, int /*level*/) {
  if (state->err->msg_code == JWRN_JPEG_EOF) throw BrokenJpeg();
}

// Each scan goes over the whole image, and costs the file only a few bytes.
void count_jpeg_scans(j_common_ptr state) {
  constexpr int kMostScans = 100;
  if (reinterpret_cast<j_decompress_ptr>(state)->input_scan_number > kMostScans) throw BrokenJpeg();
}

// Adobe's programs store the inks inverted.
void inks_to_rgba(std::uint8_t* row, std::size_t bytes) {
  for (std::uint8_t* pixel = row; pixel < row + bytes; pixel += 4) {
    for (int ink = 0; ink < 3; ++ink) pixel[ink] = static_cast<std::uint8_t>(pixel[ink] * pixel[3] / 255);
    pixel[3] = 255;
  }
}

void delete_pixels(void* bytes) { delete[] static_cast<std::uint8_t*>(bytes); }

class JpegReader {
 public:
  JpegReader() {
    state_.err = jpeg_std_error(&errors_);
    errors_.error_exit = refuse_jpeg;
    errors_.emit_message = note_jpeg_warning;
    jpeg_create_decompress(&state_);
    state_.progress = &progress_;
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&state_); }

  PixelSize read_header(std::string_view file) {
    jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_read_header(&state_, TRUE);
    return {static_cast<int>(state_.image_width), static_cast<int>(state_.image_height)};
  }

  DecodedPixels read_pixels(std::string_view file) {
    DecodedPixels pixels{.size = read_header(file), .bytes = {nullptr, delete_pixels}};
    const bool is_inks = state_.num_components == 4;
    state_.out_color_space = is_inks ? JCS_CMYK : JCS_RGB;
    pixels.channels = is_inks ? 4 : 3;
    const std::size_t row_bytes = std::size_t{state_.image_width} * pixels.channels;
    pixels.bytes.reset(new std::uint8_t[state_.image_height * row_bytes]);
    jpeg_start_decompress(&state_);
    while (state_.output_scanline < state_.output_height) {
      std::uint8_t* row = pixels.bytes.get() + (state_.output_scanline * row_bytes);
      jpeg_read_scanlines(&state_, &row, 1);
      if (is_inks) inks_to_rgba(row, row_bytes);
    }
    return pixels;
  }

 private:
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{.progress_monitor = count_jpeg_scans};
  jpeg_decompress_struct state_{};
};

}  // namespace

std::optional<PixelSize> jpeg_size(std::string_view file) try {
  return JpegReader().read_header(file);
} catch (const BrokenJpeg&) {
  return std::nullopt;
}

std::optional<DecodedPixels> jpeg_pixels(std::string_view file) try {
  return JpegReader().read_pixels(file);
} catch (const BrokenJpeg&) {
  return std::nullopt;
}

}  // namespace automata
