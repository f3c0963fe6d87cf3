#include "media/images.hpp"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "automata/error.hpp"
#include "media/file_kind.hpp"
#include "media/pixels.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

using namespace std::string_literals;

// 32 by 16, with these greys in its top left, top right, bottom left and bottom right.
RgbPixels quarters(const std::array<int, 4>& greys) {
  RgbPixels pixels{{32, 16}};
  for (int at = 0; at < 32 * 16; ++at)
    pixels.bytes.insert(pixels.bytes.end(), 3, static_cast<std::uint8_t>(greys[at / 256 * 2 + at % 32 / 16]));
  return pixels;
}

std::string with_orientation(std::string jpeg, int orientation) {
  const std::string exif = "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                           static_cast<char>(orientation) + "\0\0\0\0\0\0"s;
  return jpeg.insert(2, "\xFF\xE1\0"s + static_cast<char>(exif.size() + 2) + exif);
}

// The corners, in the order of `quarters`, each as the nearest multiple of 80.
std::string corners_of(const ModelImage& image) {
  const DecodedPixels pixels = *decode_pixels(*image.bytes);
  const auto [width, height] = pixels.size;
  std::string corners;
  for (const int at : {0, width - 1, width * (height - 1), width * height - 1})
    corners += std::to_string((pixels.bytes.get()[std::ptrdiff_t{at} * pixels.channels] + 40) / 80);
  return corners;
}

DecodedPixels rgba_row(std::vector<std::uint8_t>& bytes) {
  return {{static_cast<int>(bytes.size() / 4), 1}, 4, {bytes.data(), [](void*) {}}};
}

std::string sample(const std::string& name) {
  return read_file_head(AUTOMATA_FUZZ_SEEDS "/images/" + name, 4096).value();
}

const std::string kRedGif = "GIF89a\1\0\1\0\x80\0\0\xFF\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"s;
const std::string kRedBmp =  // Its height is -1, so its rows run from the top.
    "BM:\0\0\0\0\0\0\0\x36\0\0\0(\0\0\0\1\0\0\0\xFF\xFF\xFF\xFF\1\0\x18\0"s + std::string(24, '\0') +
    "\0\0\xFF\0"s;

TEST(Images, AreSetUprightInAllEightOrientations) {
  const std::array expected = {"0123", "1032", "3210", "2301", "0213", "2031", "3120", "1302"};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const ModelImage image =
        prepare_image(with_orientation(encode_jpeg(quarters({0, 80, 160, 240})), orientation), "p");
    EXPECT_EQ(corners_of(image), expected[orientation - 1]) << orientation;
    EXPECT_EQ(image.width, orientation < 5 ? 32 : 16);
    EXPECT_EQ(image.media_type, "image/jpeg");
    EXPECT_EQ(image.bytes->find("Exif"), std::string::npos);
  }
}

TEST(Images, MayBeGifOrBmp) {
  for (const std::string& file : {kRedGif, kRedBmp}) {
    const ModelImage image = prepare_image(file, "p");
    EXPECT_EQ(image.media_type, "image/png");
    const DecodedPixels pixels = *decode_pixels(*image.bytes);
    EXPECT_THAT(std::vector(pixels.bytes.get(), pixels.bytes.get() + 3), testing::ElementsAre(255, 0, 0));
  }
}

TEST(Images, GetABackdropThatTheirDrawingShowsOn) {
  std::vector<std::uint8_t> black = {0, 0, 0, 255, 0, 0, 0, 0};
  EXPECT_THAT(flatten_and_shrink(rgba_row(black), {2, 1}).bytes,
              testing::ElementsAre(0, 0, 0, 255, 255, 255));
  std::vector<std::uint8_t> white = {255, 255, 255, 255, 255, 255, 255, 0};
  EXPECT_THAT(flatten_and_shrink(rgba_row(white), {2, 1}).bytes,
              testing::ElementsAre(255, 255, 255, 48, 48, 48));
}

TEST(Images, ShrinkByAreaSoThatAThinLineStays) {
  std::vector<std::uint8_t> line = {0, 0, 0, 255, 90, 90, 90, 255, 0, 0, 0, 255};
  EXPECT_THAT(flatten_and_shrink(rgba_row(line), {2, 1}).bytes, testing::Each(30));
}

TEST(Images, ThatAreDamagedGiveAnImageOrAnError) {
  const RgbPixels pixels = quarters({0, 80, 160, 240});
  std::mt19937 random(5);
  int refused = 0;
  for (const std::string& whole : {encode_png(pixels), with_orientation(encode_jpeg(pixels), 6)}) {
    for (int round = 0; round < 100; ++round) {
      std::string file = whole.substr(0, round % 4 == 0 ? 1 + random() % whole.size() : whole.size());
      file[random() % file.size()] ^= static_cast<char>(1 << random() % 3);
      try {
        EXPECT_GT(prepare_image(file, "p").width, 0);
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 50);
}

// The sample is red on its left.
TEST(Images, AJpegMayBeProgressiveGreyOrInInks) {
  using Rgb = std::array<int, 3>;
  for (const auto& [name, colour] : {std::pair{"jpeg_progressive", Rgb{200, 40, 40}},
                                     {"jpeg_grey", Rgb{88, 88, 88}},
                                     {"jpeg_inks", Rgb{200, 40, 40}}}) {
    const DecodedPixels pixels = decode_pixels(sample(name)).value();
    const RgbPixels flat = flatten_and_shrink(pixels, pixels.size);
    for (int channel = 0; channel < 3; ++channel)
      EXPECT_NEAR(flat.bytes[channel], colour.at(channel), 4) << name;
  }
}

TEST(Images, AJpegMayHaveStrayBytesButNotBeCutShort) {
  const std::string jpeg = encode_jpeg(quarters({0, 80, 160, 240}));
  const std::string padded = std::string(jpeg).insert(jpeg.find("\xFF\xDB"), "\0\0"s);
  EXPECT_EQ(corners_of(prepare_image(padded, "p")), "0123");
  EXPECT_FALSE(decode_pixels(jpeg.substr(0, jpeg.size() - 10)).has_value());
}

TEST(Images, AJpegWithOver256CodesInATableIsBroken) {
  const std::string jpeg = "\xFF\xD8\xFF\xC4\x10\x03\0"s + std::string(4096, '\xFF');
  EXPECT_FALSE(stated_size(jpeg).has_value());
  EXPECT_FALSE(decode_pixels(jpeg).has_value());
}

TEST(Images, AJpegMayHaveAHundredScans) {
  std::string jpeg = sample("jpeg_progressive");  // It has ten.
  const std::size_t last = jpeg.rfind("\xFF\xDA");
  const std::string scan = jpeg.substr(last, jpeg.size() - 2 - last);
  for (int scans = 10; scans < 100; ++scans) jpeg.insert(last, scan);
  EXPECT_TRUE(decode_pixels(jpeg).has_value());
  EXPECT_FALSE(decode_pixels(jpeg.insert(last, scan)).has_value());
}

TEST(FileKinds, AreNotMistakenForText) {
  for (const char* text : {"", "BMI,weight,height,age\n", "GIF or PNG?", "See %PDF-1.4", "II*", "RIFF,a,b"})
    EXPECT_EQ(kind_of(text).family, FileKind::Family::other) << text;
  EXPECT_EQ(kind_of("\r\n%PDF-1.7").family, FileKind::Family::pdf);
}

TEST(Images, APngWithASideOfNothingOrLessHasNoSize) {
  const std::string png = encode_png(quarters({}));
  ASSERT_EQ(stated_size(png).value().width, 32);
  for (const std::string& width : {"\0\0\0\0"s, "\xFF\0\0\0"s})
    EXPECT_FALSE(stated_size(std::string(png).replace(16, 4, width)).has_value());
}

}  // namespace
}  // namespace automata
