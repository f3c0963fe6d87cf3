#include "media/codecs.hpp"

#include <libexif/exif-data.h>

#include <cstdlib>
#include <new>
#include <stdexcept>

#include "media/jpeg_reader.hpp"

// Static, so that a program with its own copy of stb can link our library.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_GIF
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD  // GCC cannot compile its intrinsics after fmt's pragmas, unless it optimises.
// Some broken files trip stb's assertions, which must neither end the process nor be passed over.
#define STBI_ASSERT(holds) ((holds) ? void() : throw std::range_error("broken image"))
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

const unsigned char* unsigned_bytes(std::string_view file) {
  return reinterpret_cast<const unsigned char*>(file.data());
}

bool is_jpeg(std::string_view file) { return file.starts_with("\xFF\xD8"); }

void append_encoded(void* file, void* bytes, int size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
}

}  // namespace

std::optional<PixelSize> stated_size(std::string_view file) try {
  if (is_jpeg(file)) return jpeg_size(file);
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
} catch (const std::range_error&) {
  return std::nullopt;
}

std::optional<DecodedPixels> decode_pixels(std::string_view file) try {
  if (is_jpeg(file)) return jpeg_pixels(file);
  // Left to choose, stb miscounts the channels of a PNG that has one transparent colour.
  DecodedPixels pixels{.channels = 4, .bytes = {nullptr, stbi_image_free}};
  int channels_in_file = 0;
  pixels.bytes.reset(stbi_load_from_memory(unsigned_bytes(file), static_cast<int>(file.size()),
                                           &pixels.size.width, &pixels.size.height, &channels_in_file,
                                           pixels.channels));
  if (!pixels.bytes) return std::nullopt;
  return pixels;
} catch (const std::range_error&) {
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
