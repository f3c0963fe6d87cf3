#include "media/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "media/file_kind.hpp"

namespace automata {
namespace {

// Empty if the file is text that can be used.
std::string text_error(const SourceFile& file) {
  const std::string_view bytes = file.bytes;
  if (bytes.empty()) return "is empty. Check that it was saved, or downloaded to its end.";
  if (const FileKind kind = kind_of(bytes); kind.family == FileKind::Family::container)
    return fmt::format("is {}, which cannot be read. Save its content as PDF, CSV or text.", kind.format);
  if (const bool as_pdf = ascii_lower(file.name).ends_with(".pdf"); as_pdf || is_image_name(file.name)) {
    return fmt::format("is not {}, whatever its name says: it is {}. Download or export it again.",
                       as_pdf ? "a PDF" : "an image",
                       trim(bytes).starts_with('<') ? "a web page" : "broken, or another kind of file");
  }
  const auto line_at = [&](std::size_t at) { return std::ranges::count(bytes.substr(0, at), '\n') + 1; };
  switch (fault_as_text(bytes)) {
    case TextFault::utf16:
      return "is UTF-16, not UTF-8. Save it as UTF-8, or convert a copy with: iconv -f UTF-16 -t UTF-8";
    case TextFault::binary:
      if (!is_utf8(bytes))
        return "is a binary file. What can be attached is UTF-8 text, PDF, PNG, JPEG, GIF and BMP.";
      return fmt::format(
          "counts as binary, since line {} holds a NUL byte. If it is text, clean a copy with: tr -d '\\0'",
          line_at(bytes.find('\0')));
    case TextFault::not_utf8:
      return fmt::format(
          "is not UTF-8 text (line {}). Save it as UTF-8, which Excel calls \"CSV UTF-8\", or convert a copy "
          "with: iconv -f CP932 -t UTF-8 (CP932 is Shift_JIS; for Western text, CP1252)",
          line_at(find_invalid_utf8(bytes)));
    case TextFault::none:
      break;
  }
  return "";
}

}  // namespace

Document read_document(const SourceFile& file, const std::vector<std::filesystem::path>& writable,
                       const std::stop_token& stop) {
  if (kind_of(file.bytes).family == FileKind::Family::pdf) {
    const PdfText pdf = read_pdf(file.bytes, file.name, writable, stop);
    return {pdf.text(), counted(pdf.pages.size(), "page"), true, pdf.pages_without_text()};
  }
  if (const std::string error = text_error(file); !error.empty()) throw Error(file.name + " " + error);
  std::string text = as_plain_lines(file.bytes);
  // As old Mac spreadsheets save a CSV.
  if (!contains(text, "\n")) std::ranges::replace(text, '\r', '\n');
  const std::string size = counted(std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1), "line");
  return {std::move(text), size};
}

}  // namespace automata
