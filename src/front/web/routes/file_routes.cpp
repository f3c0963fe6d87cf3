#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "front/web/headers.hpp"
#include "front/web/routes/site_routes.hpp"
#include "media/file_kind.hpp"
#include "store/store.hpp"
#include "workspace/resumed_directory.hpp"
#include "workspace/workspace.hpp"

namespace automata::web {
namespace {

/// A conversation's directory, reached as its tools reach it, so that no link leads outside or to a secret.
class DirectoryView {
 public:
  DirectoryView(const Profiles& profiles, const ConversationInfo& info)
      : settings_(profiles.load_or_first(info.profile)) {
    go_on_in_directory(settings_, info.folder);
    settings_.tools.clear();  // Opening it then makes nothing.
    workspace_.open(info.folder);
  }
  DirectoryView(const DirectoryView&) = delete;
  DirectoryView& operator=(const DirectoryView&) = delete;
  ~DirectoryView() = default;

  const Workspace* operator->() const { return &workspace_; }

  Location locate(const std::string& path) const {
    try {
      return workspace_.locate(path, Workspace::Intent::read);
    } catch (const Error&) {
      throw HttpError(403, "That path leads outside the conversation's directory, or to a protected file.");
    }
  }

 private:
  Settings settings_;
  Workspace workspace_{settings_};
};

void list_files(const Profiles& profiles, Rooms& rooms, Call& call) {
  constexpr std::size_t kMostListed = 2000;
  const std::optional<ConversationInfo> info = find_conversation(rooms.find(call.part("id"))->id());
  if (!info || !std::filesystem::is_directory(info->folder))
    return call.answer({{"files", Json::array()}, {"more", false}});
  const DirectoryView directory(profiles, *info);
  std::vector<std::string> paths = directory->list_files(kMostListed + 1);
  const bool more = paths.size() > kMostListed;
  if (more) paths.pop_back();
  Json files = Json::array();
  for (const std::string& path : paths) {
    const FileStatus status = directory.locate(path).status.value_or(FileStatus());
    files.push_back({{"path", path},
                     {"size", status.size},
                     {"modified", iso_time(from_store_time(status.modified_ns / 1'000'000))}});
  }
  call.answer({{"files", std::move(files)}, {"more", more}});
}

// Never a type that a browser would run. SVG may hold a script, which the policy's sandbox keeps from
// running.
HttpHeaders headers_for_file(const std::string& name, std::string_view head, bool wants_download) {
  const FileKind kind = kind_of(head);
  const bool is_text = kind.family == FileKind::Family::other && !contains(head, std::string_view("\0", 1));
  const bool is_shown = is_among(kind.format, "PNG JPEG GIF BMP WebP AVIF");
  const std::string type = is_shown                              ? "image/" + ascii_lower(kind.format)
                           : !is_text                            ? "application/octet-stream"
                           : ascii_lower(name).ends_with(".svg") ? "image/svg+xml"
                                                                 : "text/plain; charset=utf-8";
  return wants_download || (!is_shown && !is_text) ? download_headers(name, type) : data_headers(type);
}

void send_file(const Profiles& profiles, Call& call) {
  constexpr std::int64_t kPiece = 256 << 10;
  const ConversationInfo info = stored_conversation(call);
  const HttpError missing(404, "There is no such file in the conversation's directory.");
  if (!std::filesystem::is_directory(info.folder)) throw HttpError(missing);
  const Location place = DirectoryView(profiles, info).locate(call.part("path"));
  const Fd file = place.to_make.empty() ? place.directory.open_file(place.name) : Fd();
  if (!file || !place.status) throw HttpError(missing);

  HttpHeaders headers = headers_for_file(place.name, read_at(file, 0, 8192), !call.query("download").empty());
  const std::string range = call.request().header("range");
  std::string_view last_wanted = range;
  const std::optional<std::int64_t> last =
      consume(last_wanted, "bytes=0-") ? whole_number(last_wanted) : std::nullopt;
  const bool is_part = last && *last < place.status->size - 1;
  const std::int64_t size = is_part ? *last + 1 : place.status->size;
  if (is_part) headers["Content-Range"] = fmt::format("bytes 0-{}/{}", size - 1, place.status->size);
  HttpReply reply = call.take_reply();
  reply.begin(is_part ? 206 : 200, headers);
  for (std::int64_t at = 0; at < size; at += kPiece) {
    if (!reply.write(read_at(file, at, std::min(kPiece, size - at)))) return;
  }
  reply.finish();
}

void send_image(Call& call) {
  const std::int64_t turn = whole_number(call.part("turn")).value_or(0);
  const std::int64_t index = whole_number(call.part("index")).value_or(kAfterAllEntries);
  Database store = open_store();
  Rows rows =
      store.query("SELECT kind, body FROM entries WHERE id = ? AND conversation = ?", turn, call.part("id"));
  const Entry stored{.body = rows.next() ? decode_entry({rows.text(0), rows.text(1)}) : entry::Prompt()};
  const auto* asked = stored.as<entry::Prompt>();
  if (asked == nullptr || index >= std::ssize(asked->images))
    throw HttpError(404, "That turn has no such image.");
  const std::string& bytes = *asked->images[index].bytes;
  call.take_reply().send(200, headers_for_file("picture", bytes, false), bytes);
}

}  // namespace

void add_file_routes(Routes& routes, const Profiles& profiles, Rooms& rooms) {
  routes.add("GET", "/api/conversations/{id}/files", [&](Call& call) { list_files(profiles, rooms, call); });
  routes.add("GET", "/api/conversations/{id}/files/{path...}",
             [&](Call& call) { send_file(profiles, call); });
  routes.add("GET", "/api/conversations/{id}/pictures/{turn}/{index}", send_image);
}

}  // namespace automata::web
