// The only code that knows stb, libjpeg and libexif.
#include <libexif/exif-data.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
// Needs FILE to be declared.
#include <jpeglib.h>
// Its numbers depend on the version that jpeglib.h defines.
#include <jerror.h>

#include "base/text.hpp"
#include "media/pixels.hpp"

namespace {
struct BrokenImage : std::exception {};
}  // namespace

// Static, so that a program with its own copy of stb can link our library.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_GIF
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD  // GCC cannot compile its intrinsics after fmt's pragmas, unless it optimises.
// Some broken files trip stb's assertions, which must neither end the process nor be ignored.
#define STBI_ASSERT(holds) ((holds) ? void() : throw BrokenImage())
// stb grows its buffer for as long as a PNG's data inflates, whatever size the header states.
#define STBI_REALLOC(block, size) \
  (static_cast<std::size_t>(size) > (1U << 30) ? nullptr : std::realloc(block, size))
#define STBI_MALLOC(size) std::calloc(1, size)  // What a short file leaves unfilled must not be old memory.
#define STBI_FREE(block) std::free(block)
#include <stb_image.h>

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace automata {
namespace {

[[noreturn]] void refuse_jpeg(j_common_ptr /*state*/) { throw BrokenImage(); }

// Camera files often cause a harmless warning. A truncated file would come out part grey.
void note_jpeg_warning(j_common_ptr state, int /*level*/) {
  if (state->err->msg_code == JWRN_JPEG_EOF) throw BrokenImage();
}

// Each scan goes over the whole image, and costs the file only a few bytes.
void count_jpeg_scans(j_common_ptr state) {
  constexpr int kMaxScans = 100;
  if (reinterpret_cast<j_decompress_ptr>(state)->input_scan_number > kMaxScans) throw BrokenImage();
}

// Adobe's programs store CMYK inverted.
void cmyk_to_rgba(std::uint8_t* row, std::size_t bytes) {
  for (std::uint8_t* pixel = row; pixel < row + bytes; pixel += 4) {
    for (int ink = 0; ink < 3; ++ink) pixel[ink] = static_cast<std::uint8_t>(pixel[ink] * pixel[3] / 255);
    pixel[3] = 255;
  }
}

void delete_pixels(void* bytes) { delete[] static_cast<std::uint8_t*>(bytes); }

// stb does not read JPEG here: a crafted one makes Debian 12's version write past its tables.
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
    jpeg_mem_src(&state_, unsigned_bytes(file), file.size());
    jpeg_read_header(&state_, TRUE);
    return {static_cast<int>(state_.image_width), static_cast<int>(state_.image_height)};
  }

  DecodedPixels read_pixels(std::string_view file) {
    DecodedPixels pixels{.size = read_header(file), .bytes = {nullptr, delete_pixels}};
    const bool is_cmyk = state_.num_components == 4;
    state_.out_color_space = is_cmyk ? JCS_CMYK : JCS_RGB;
    pixels.channels = is_cmyk ? 4 : 3;
    const std::size_t row_bytes = std::size_t{state_.image_width} * pixels.channels;
    pixels.bytes.reset(new std::uint8_t[state_.image_height * row_bytes]);
    jpeg_start_decompress(&state_);
    while (state_.output_scanline < state_.output_height) {
      std::uint8_t* row = pixels.bytes.get() + (state_.output_scanline * row_bytes);
      jpeg_read_scanlines(&state_, &row, 1);
      if (is_cmyk) cmyk_to_rgba(row, row_bytes);
    }
    return pixels;
  }

 private:
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{.progress_monitor = count_jpeg_scans};
  jpeg_decompress_struct state_{};
};

bool is_jpeg(std::string_view file) { return file.starts_with("\xFF\xD8"); }

void append_encoded(void* file, void* bytes, int size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
}

}  // namespace

std::optional<PixelSize> stated_size(std::string_view file) try {
  if (is_jpeg(file)) return JpegReader().read_header(file);
  // stb calls a very large PNG broken, and does not give its size.
  if (file.starts_with("\x89PNG") && file.size() > 24 && file.substr(12, 4) == "IHDR") {
    const auto side = [&](std::size_t at) {
      return exif_get_slong(unsigned_bytes(file) + at, EXIF_BYTE_ORDER_MOTOROLA);
    };
    return side(16) > 0 && side(20) > 0 ? std::optional(PixelSize{side(16), side(20)}) : std::nullopt;
  }
  PixelSize size;
  if (stbi_info_from_memory(unsigned_bytes(file), static_cast<int>(file.size()), &size.width, &size.height,
                            nullptr) == 0) {
    return std::nullopt;
  }
  // A BMP states a negative height when its rows run from the top.
  if (size.height < 0 && size.height > -STBI_MAX_DIMENSIONS) size.height = -size.height;
  return size.width > 0 && size.height > 0 ? std::optional(size) : std::nullopt;
} catch (const BrokenImage&) {
  return std::nullopt;
}

std::optional<DecodedPixels> decode_pixels(std::string_view file) try {
  if (is_jpeg(file)) return JpegReader().read_pixels(file);
  // Left to choose, stb miscounts the channels of a PNG that has one transparent colour.
  DecodedPixels pixels{.channels = 4, .bytes = {nullptr, stbi_image_free}};
  int channels_in_file = 0;
  pixels.bytes.reset(stbi_load_from_memory(unsigned_bytes(file), static_cast<int>(file.size()),
                                           &pixels.size.width, &pixels.size.height, &channels_in_file,
                                           pixels.channels));
  if (!pixels.bytes) return std::nullopt;
  return pixels;
} catch (const BrokenImage&) {
  return std::nullopt;
}

int exif_orientation(std::string_view jpeg) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(unsigned_bytes(jpeg), static_cast<unsigned>(jpeg.size())), exif_data_unref);
  // The first directory is the image's own; the second is its thumbnail's.
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

std::string encode_png(const RgbPixels& pixels) {
  std::string file;
  const auto [width, height] = pixels.size;
  if (stbi_write_png_to_func(append_encoded, &file, width, height, 3, pixels.bytes.data(), 0) == 0)
    throw std::bad_alloc();
  return file;
}

std::string encode_jpeg(const RgbPixels& pixels) {
  constexpr int kQuality = 90;
  std::string file;
  const auto [width, height] = pixels.size;
  stbi_write_jpg_to_func(append_encoded, &file, width, height, 3, pixels.bytes.data(), kQuality);
  return file;
}

}  // namespace automata
