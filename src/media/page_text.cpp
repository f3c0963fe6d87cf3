#include "media/page_text.hpp"

#include <algorithm>

#include "automata/error.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "media/charset.hpp"
#include "media/document.hpp"
#include "media/file_kind.hpp"
#include "media/html_parser.hpp"

namespace automata {
namespace {

// The standard asks for the first 1024 bytes, but browsers heed a later one too.
std::string charset_in_meta(std::string_view bytes, const std::stop_token& stop) {
  std::string head(bytes.substr(0, std::size_t{64} * 1024));
  std::ranges::replace_if(head, [](unsigned char byte) { return byte == 0 || byte > 0x7F; }, '?');
  std::string label;
  const auto look_at = [&](const HtmlTag& tag) {
    if (!label.empty() || tag.name != "meta") return;
    if (tag.find("charset")) label = declared_value("charset=" + std::string(tag["charset"]), "charset");
    if (ascii_lower(tag["http-equiv"]) == "content-type") label = declared_value(tag["content"], "charset");
  };
  parse_html(head, {.on_start = look_at}, stop);
  return label.starts_with("utf-16") ? "utf-8" : label;  // What could be read as ASCII is not UTF-16.
}

std::string declared_charset(const WebFile& file, bool is_html, const std::stop_token& stop) {
  std::string label = declared_value(file.content_type, "charset");
  if (label.empty() && is_html) label = charset_in_meta(file.bytes, stop);
  const std::string_view head = std::string_view(file.bytes).substr(0, 200);
  if (label.empty() && head.starts_with("<?xml"))
    label = declared_value(head.substr(0, head.find('>')), "encoding");
  return label;
}

// A few bad bytes are harmless. With many, the model would only make up what the text says.
bool is_garbled(std::string_view text) {
  constexpr std::string_view kUnreadable = "\uFFFD";
  std::size_t count = 0;
  for (std::size_t at = text.find(kUnreadable); at != std::string_view::npos;
       at = text.find(kUnreadable, at + 1))
    ++count;
  return count > 8 && count * 10 > count_characters(text);
}

}  // namespace

PageText read_page(const WebFile& file, const std::vector<std::filesystem::path>& writable,
                   const std::stop_token& stop) {
  const FileKind kind = kind_of(file.bytes);
  if (kind.family == FileKind::Family::pdf)
    return {.text = read_pdf(file.bytes, prompt("page.pdf_name"), writable, stop).text()};
  if (kind.family != FileKind::Family::other)
    throw Error(prompt("page.not_text", fmt::arg("kind", kind.format)));

  const std::string type = file.media_type();
  const bool is_html = type == "text/html" || type == "application/xhtml+xml" ||
                       (type.empty() && trim(file.bytes).starts_with('<'));
  std::string text = decode_text(file.bytes, declared_charset(file, is_html, stop));
  if (std::erase(text, '\0') > 0 && !is_html && !type.starts_with("text/"))
    throw Error(prompt("page.not_text", fmt::arg("kind", "a binary file")));
  text = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  PageText page = is_html ? read_html(text, file.url, stop) : PageText{.text = std::move(text)};
  if (is_garbled(page.text)) throw Error(prompt("page.garbled"));
  if (trim(page.text).empty()) throw Error(prompt(is_html ? "page.no_text" : "page.empty"));
  return page;
}

}  // namespace automata
