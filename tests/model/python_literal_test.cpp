#include "model/calls/python_literal.hpp"

#include <gmock/gmock.h>

#include "base/json.hpp"

namespace automata {
namespace {

TEST(PythonLiteral, ReadsAsPythonDoes) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"([True, False, None, true, null, -1, 2.5e+3, [], {},])",
       "[true,false,null,true,null,-1,2500.0,[],{}]"},
      {R"({'a': "it's", "b": {'c': '"True"'}, 'd': ''})", R"({"a":"it's","b":{"c":"\"True\""},"d":""})"},
      {"'''a\n'b' \"c\"'''", R"("a\n'b' \"c\"")"},
      {R"("""a""b""")", R"("a\"\"b")"},
      {R"('\'\"\\\n\t\r')", R"("'\"\\\n\t\r")"},
      {R"('\x41\101\33\0\u3042\U0001F600\ud83d\ude00あ')", R"("AA\u001b\u0000あ😀😀あ")"},
      {"'a\\\nb\nc'", R"("ab\nc")"},
      {R"('\d+\.')", R"("\\d+\\.")"},
      {R"(r'\b\d\'\1')", R"("\\b\\d\\'\\1")"},
      {R"('C:\\new')", R"("C:\\new")"},
  };
  for (const auto& [text, json] : cases) {
    const JsonReading reading = read_python_literal(text + " more");
    EXPECT_EQ(dump(reading.value.value_or(Json("broken"))), json) << text;
    EXPECT_EQ(reading.length, text.size()) << text;
  }
}

TEST(PythonLiteral, RefusesCodeAndWhatHasTwoMeanings) {
  for (const char* text : {"(a=b)", "(a=f())", "(a=1+2)", "(a='b' 'c')", "(a=f'{b}')", "('a')", "(a=1 b=2)",
                           "(a=)", "(,)", "(a={1: 2})", R"((a='\b\d'))", R"((a='\1'))", R"((a='\N{DASH}'))",
                           R"((a='\ud83d'))", R"((a='C:\new\dir'))"}) {
    const JsonReading reading = read_python_arguments(text);
    EXPECT_FALSE(reading.value.has_value() || reading.unfinished) << text;
  }
}

TEST(PythonLiteral, EveryCutIsUnfinished) {
  const std::string whole = R"((a = '''b\'\x41''', c=[-1.5, True], d={'e': r"\f"}))";
  ASSERT_TRUE(read_python_arguments(whole).value.has_value());
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const JsonReading reading = read_python_arguments(whole.substr(0, size));
    EXPECT_TRUE(reading.unfinished && !reading.value.has_value()) << whole.substr(0, size);
  }
}

}  // namespace
}  // namespace automata
