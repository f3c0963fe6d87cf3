// The input is what an MCP server prints while `tools/list`, with the id 1, and `tools/call`, with 2, wait.

#include "base/json.hpp"
#include "base/text.hpp"
#include "fuzz/targets.hpp"
#include "mcp/remote_tool.hpp"
#include "mcp/tools.hpp"
#include "mcp/transport/transport.hpp"

namespace automata::fuzz {
namespace {

class PrintedServer final : public mcp::Transport {
 public:
  PrintedServer(mcp::Mailbox& inbox, Pieces& told) : Transport(inbox), told_(told) {}

  void print(const Pieces& pieces) {
    mcp::LogTail log;
    mcp::LineReader lines([this](std::string_view line) { return receive(line, {}); }, log);
    for (const std::string& piece : pieces) lines.feed(piece);
    lines.finish();
    mailbox().close("It exited." + log.quoted());
  }

  std::jthread send_request(Json /*request*/, mcp::Headers /*headers*/) override { return {}; }

  void send(const Json& message, const std::stop_token& /*stop*/) override {
    require(message.contains("id") && message.contains("result") != message.contains("error"),
            "a server's request gets one result or one error");
    told_.push_back(dump(message));
  }

 private:
  Pieces& told_;
};

struct Exchange {
  Pieces said;  ///< By us: to the server, and to the user.
  std::vector<Json> results;
};

Exchange exchange_from(const Pieces& pieces) {
  Exchange exchange;
  mcp::Mailbox mailbox;
  const auto ids = {mailbox.open_request(), mailbox.open_request()};
  PrintedServer(mailbox, exchange.said).print(pieces);
  const auto on_progress = [&](const Json& progress) {
    const std::string& line = exchange.said.emplace_back(mcp::progress_line(progress));
    require(is_utf8(line) && line.find('\n') == line.size() - 1, "progress is one line of UTF-8");
  };
  for (const int id : ids) {
    require(mailbox.wait(id, {}, {}, on_progress), "no request outlasts the server");
    try {
      exchange.results.push_back(mailbox.take_result(id));
    } catch (const Error& refusal) {
      require_readable(refusal);
      exchange.said.emplace_back(refusal.what());
      exchange.results.emplace_back();
    }
  }
  return exchange;
}

void require_plain(const Json& schema) {
  require(member(schema, "type").is_string(), "each value of a plain schema has one type");
  for (const char* key : {"$ref", "allOf", "anyOf", "oneOf", "pattern", "minimum", "maxLength"})
    require(!schema.contains(key), "a plain schema has no reference, alternative, pattern or bound");
  for (const Json& name : member(schema, "required"))
    require(member(schema, "properties").contains(name.get<std::string>()), "what is required is listed");
  for (const Json& property : member(schema, "properties")) require_plain(property);
  if (schema.contains("items")) require_plain(schema["items"]);
}

// The entry's own `arguments`, which no server sends, stand for those of the model.
void check_tool(const Json& listed) try {
  const mcp::RemoteTool tool = mcp::read_tool(listed, /*with_header_params=*/true);
  require_plain(tool.parameters);
  require(is_utf8(tool.description), "a description is UTF-8");
  require(parse_json(dump(tool.parameters)) == std::optional<Json>(std::in_place, tool.parameters),
          "a plain schema is JSON within the limits");
  const Json arguments = mcp::conform(member(listed, "arguments"), tool.shape);
  for (const auto& [name, value] : mcp::param_headers(tool.header_params, arguments))
    require(std::ranges::all_of(name + value, [](char byte) { return byte >= ' ' && byte <= '~'; }),
            "an argument stays within its header");
} catch (const Error& refusal) {
  require_readable(refusal);
}

}  // namespace

void mcp_framing(std::string_view input) {
  const Exchange whole = exchange_from({std::string(input)});
  const Exchange cut = exchange_from(cut_anywhere(input));
  require(cut.said == whole.said && cut.results == whole.results, "any cut gives the same messages");

  for (const Json& listed : member(whole.results[0], "tools")) check_tool(listed);
  const ToolResult result = mcp::read_result(whole.results[1]);
  require(is_utf8(result.text) && is_utf8(result.summary), "a result is UTF-8");
  require(result.ok || !result.text.empty(), "a failure says something");
}

}  // namespace automata::fuzz
