#include <arpa/inet.h>
#include <gmock/gmock.h>

#include "../model/random_text.hpp"
#include "automata/error.hpp"
#include "base/unicode.hpp"
#include "media/charset.hpp"
#include "media/page_text.hpp"
#include "os/fd.hpp"
#include "tools/tools.hpp"
#include "tools/web/web_text.hpp"

namespace automata {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> html_pieces() {
  return {"<p>",     "</p>",         "<ol start=9>", "</ol>",    "<ul>",  "<li>",   "</li>", "<table>",
          "<tr>",    "<td>",         "</tr>",        "</table>", "<pre>", "<h2>",   "</h2>", "<nav>",
          "<main>",  "</main>",      "<a href=x>",   "</a>",     "<br/>", "<math>", "<s>",   "</div>",
          "</html>", "<img alt=絵>", "東京",         "a b",      "\n",    "&amp;",  "&#x",   "<",
          "<!--",    "-->",          "<script>",     "</script>"};
}

TEST(ReadHtml, GivesValidTextForAnyTagSoup) {
  RandomText random(7);
  const std::vector<std::string> pieces = html_pieces();
  for (int round = 0; round < 1000; ++round) {
    const std::string html = "<p>first</p>" + random.join(pieces) + random.join(pieces);
    const std::string text = read_html(html, "https://example.com/", {}).text;
    EXPECT_TRUE(is_utf8(text) && text.ends_with('\n')) << html;
  }
}

TEST(ReadHtml, LosesNothingWhereTheParsersBuffersEnd) {
  for (std::size_t shift = 0; shift < 24; ++shift) {
    std::string html = "<p>" + std::string(shift, ' ');
    std::string expected;
    for (int line = 0; line < 300; ++line) {
      html += "<p>東京&amp;𠮷<script>a</b></script><!-- c --></p>";
      expected += "東京&𠮷\n";
    }
    EXPECT_EQ(read_html(html, "https://example.com/", {}).text, expected) << shift;
  }
}

TEST(ReadHtml, StopsWhenAsked) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(read_html("<p>a", "https://example.com/", stop.get_token()), Cancelled);
}

TEST(DecodeText, GivesUtf8ForAnyBytes) {
  RandomText random(11);
  for (int round = 0; round < 300; ++round) {
    std::string bytes(random.below(20), ' ');
    for (char& byte : bytes) byte = static_cast<char>(random.below(256));
    for (const char* label : {"shift_jis", "euc-jp", "iso-2022-jp", "utf-16", "latin1", "gbk"})
      EXPECT_TRUE(is_utf8(decode_text(bytes, label))) << label << escape_invalid_utf8(bytes);
  }
}

TEST(WebText, IsInertAndComesInPartsThatAddUp) {
  RandomText random(13);
  for (int round = 0; round < 1000; ++round) {
    const std::string text = as_inert_text(
        random.join({"``", "`", "\u200B", "\x1B", "<|", "im", "\xE6", "日本語。", "a. b", "\n"}));
    EXPECT_THAT(text, testing::Not(testing::AnyOf(HasSubstr("````"), HasSubstr("<|i"), HasSubstr("\x1B"))));
    const std::size_t max_bytes = 8 + random.below(20);
    std::string joined;
    for (const std::string_view part : in_parts(text, max_bytes)) {
      EXPECT_TRUE(part.size() <= max_bytes && is_utf8(part)) << text;
      joined += part;
    }
    EXPECT_EQ(joined, text);
  }
}

TEST(WebUrl, IsMendedWhereItHasOneMeaning) {
  EXPECT_EQ(web_url_from(" <https://example.com/a b?q=猫#top> "), "https://example.com/a%20b?q=%E7%8C%AB");
  EXPECT_EQ(web_url_from("example.com:8443/a%20b"), "https://example.com:8443/a%20b");
  EXPECT_EQ(web_url_from("ｈｔｔｐ：／／ｅｘａｍｐｌｅ．ｃｏｍ"), "http://example.com");
  for (const char* other : {"", "the weather today", "mailto:a@example.com", "ftp://example.com/", "http://"})
    EXPECT_THROW(web_url_from(other), Error) << other;
}

TEST(DownloadFromWeb, GivesUpOnAServerThatSaysNothing) {
  const Fd listener(::socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  ASSERT_EQ(::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(::listen(listener.get(), 8), 0);
  ASSERT_EQ(::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size), 0);
  const std::string host = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  const auto download = [&](Seconds silence, Seconds timeout) {
    return [=] { download_from_web("http://" + host, {{host}, "en", silence, timeout}, {}); };
  };
  EXPECT_THAT(download(Seconds(0.01), Seconds(60)), ThrowsMessage<Error>(HasSubstr("no reply for 0.01 s")));
  EXPECT_THAT(download(Seconds(60), Seconds(0.01)), ThrowsMessage<Error>(HasSubstr("took over 0.01 s")));
}

}  // namespace
}  // namespace automata
