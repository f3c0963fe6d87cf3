#include <algorithm>
#include <optional>
#include <span>

#include "aids/planner/planner.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

using Words = std::span<const std::string>;
using WishKind = Wish::Kind;

constexpr std::string_view kWriteVerbs =
    "add append bump change clean comment convert correct create decrease delete disable drop "
    "edit enable erase export extract fill filter fix generate get implement increase insert "
    "lower make mark modify prepend put raise reduce refactor remove repair replace reverse "
    "rewrite save set store strip swap switch tidy turn update write";
constexpr std::string_view kFileVerbs = "archive back call copy duplicate move rename";
constexpr std::string_view kLineVerbs = "combine concatenate join merge sort";
constexpr std::string_view kRunVerbs = "run rerun execute";
constexpr std::string_view kAskVerbs =
    "calculate compute count describe explain give list name remind report show summarise summarize tell";
constexpr std::string_view kQuestionWords = "what whats which who whos whose where wheres when why how";
constexpr std::string_view kOpeners =
    "1 2 3 4 5 - * after afterwards also and can could do finally first go hey hi i id just kindly lets like "
    "need next now ok okay please so that then to want will would you";

bool has_any(Words words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
}

bool has_part(std::string_view text, std::string_view parts) {
  return std::ranges::any_of(split(parts, ','), [&](std::string_view part) { return contains(text, part); });
}

// From the word that would be the verb, if the clause is an order.
Words from_verb(Words words) {
  while (!words.empty() && is_among(words.front(), kOpeners)) words = words.subspan(1);
  return words;
}

bool begins_a_wish(std::string_view text) {
  const std::vector<std::string> all = words_of(utf8_head(text, 80));
  const Words words = from_verb(all);
  // "Sort a.txt and save the result as b.txt" is one thing to do.
  if (words.size() > 2 && is_among(words[0], "put save store write") &&
      (is_among(words[1], "it that them") || is_among(words[2], "output result results")))
    return false;
  const auto is_in = [&](std::string_view list) { return is_among(words.front(), list); };
  return !words.empty() && (is_in(kWriteVerbs) || is_in(kFileVerbs) || is_in(kLineVerbs) ||
                            is_in(kRunVerbs) || is_in("let tell show report give"));
}

// The length of what parts two clauses here; 0 if nothing does.
std::size_t break_at(std::string_view rest) {
  for (const std::string_view mark : {"\n", ". ", "? ", "! ", "; ", "。", "？", "てから", "て、", "し、"}) {
    if (rest.starts_with(mark)) return mark.size();
  }
  for (const std::string_view joint : {", ", ": ", " and ", " then ", " so "}) {
    if (rest.starts_with(joint) && begins_a_wish(rest.substr(joint.size()))) return joint.size();
  }
  return 0;
}

std::vector<std::string_view> clauses_of(std::string_view text) {
  std::vector<std::string_view> clauses;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size();) {
    for (const auto& [opening, closing] : {std::pair{"\"", "\""}, {"「", "」"}, {"“", "”"}}) {
      const std::size_t end = text.substr(at).starts_with(opening) ? text.find(closing, at + 1) : at;
      if (end != std::string_view::npos) at = end;
    }
    const std::size_t size = break_at(text.substr(at));
    at += std::max<std::size_t>(size, 1);
    if (size > 0 || at == text.size()) clauses.push_back(text.substr(start, at - start));
    if (size > 0) start = at;
  }
  return clauses;
}

// "Remove the .tmp files", but not "remove the line from a.txt".
bool has_files_as_object(Words after_verb, const NamedFiles& files) {
  for (const std::string& word : after_verb.first(std::min<std::size_t>(after_verb.size(), 4))) {
    if (is_among(word, "at for from in inside into line lines of on that to with")) return false;
    const auto is_it = [&](const std::string& path) { return ascii_lower(path).ends_with(word); };
    if (is_among(word, "backup copies copy directory extension extensions file files folder subfolder") ||
        is_file_name(word) || word.ends_with('/') ||
        (contains(word, ".") && std::ranges::any_of(files.present, is_it)))
      return true;
  }
  return false;
}

// A new file from old ones, by a rule that a weak model would apply by eye, and badly.
bool derives_a_file(Words words, const NamedFiles& files) {
  return !files.present.empty() && !files.absent.empty() &&
         std::ranges::none_of(files.absent, is_code_file) &&
         (has_any(words, kLineVerbs) || has_any(words, "above below filter over sorted than under where"));
}

std::optional<WishKind> kind_of_order(Words words, const NamedFiles& files) {
  const std::string& verb = words.front();
  const Words rest = words.subspan(1);
  if (is_among(verb, kRunVerbs)) return has_any(rest, "save store") ? WishKind::handle_files : WishKind::run;
  if (verb == "rename" || (verb == "call" && has_any(rest, "everywhere instead")))
    return has_files_as_object(rest, files) ? WishKind::handle_files : WishKind::rename_inside;
  if (verb == "call" || (verb == "get" && !has_any(rest, "rid"))) return std::nullopt;
  if (is_among(verb, "delete erase remove"))
    return has_files_as_object(rest, files) ? WishKind::remove : WishKind::write;
  if (is_among(verb, kFileVerbs))
    return has_files_as_object(rest, files) || has_any(rest, "folder directory") ? WishKind::handle_files
                                                                                 : WishKind::write;
  if (!is_among(verb, kWriteVerbs) && !is_among(verb, kLineVerbs)) return std::nullopt;
  const Words object = rest.first(std::min<std::size_t>(rest.size(), 3));
  const bool of_whole_files =
      has_any(object, "backup copies copy directory extension extensions folder subfolder");
  return of_whole_files || derives_a_file(words, files) ? WishKind::handle_files : WishKind::write;
}

WishKind kind_of_question(Words words, std::string_view text) {
  if (has_any(words, "total sum average mean median altogether") || has_part(text, "合計,平均"))
    return WishKind::compute;
  if (has_any(words, "many count") || has_part(text, "line number,what line,which line,何件,何行,何個") ||
      (has_any(words, "biggest largest smallest newest oldest") && has_any(words, "file")))
    return WishKind::count;
  const bool of_files = has_any(words, "file files module modules script scripts folder") ||
                        has_part(text, "which one,which of");
  const bool asks_where = has_any(words, "where wheres") || has_part(text, "どのファイル,どこ");
  return asks_where || (of_files && has_part(text, "which ,what file")) ? WishKind::locate : WishKind::ask;
}

std::optional<WishKind> kind_in_japanese(std::string_view text, const NamedFiles& files) {
  const bool has_two = files.present.size() + files.absent.size() > 1;
  if (has_part(text, "名前,リネーム") && has_part(text, "変更,変え,リネーム"))
    return has_two || has_part(text, "ファイル名,フォルダ") ? WishKind::handle_files
                                                            : WishKind::rename_inside;
  if (has_part(text, "ファイルを削除,ファイルを消,フォルダを削除,フォルダを消")) return WishKind::remove;
  if (has_part(text, "コピーし,移動し,フォルダを") || (has_two && has_part(text, "並べ替,ソート,結合")))
    return WishKind::handle_files;
  if (has_part(text,
               "作って,作成し,書いて,書き込,書き換,直し,修正し,変更し,変えて,追加し,追記し,削除し,消して,"
               "保存し,にして") &&
      !has_part(text, "いてあ,いています,方法"))
    return WishKind::write;
  return has_part(text, "実行し") ? std::optional(WishKind::run) : std::nullopt;
}

std::optional<WishKind> wish_kind_of(std::string_view clause, const NamedFiles& files) {
  const std::vector<std::string> all = words_of(clause);
  const std::string text = ascii_lower(fold_width(clause));
  const Words words = from_verb(all);
  if (words.empty() || is_among(words.front(), "dont never not") || has_part(text, "ないで")) {
    return has_any(all, kQuestionWords) ? std::optional(WishKind::ask) : std::nullopt;
  }
  if (const auto kind = kind_of_order(words, files)) return kind;
  if (const auto kind = kind_in_japanese(text, files)) return kind;
  const bool orders_answer = is_among(words.front(), kAskVerbs) || has_part(text, "let me know,and list");
  if (!orders_answer && asks_a_favour(text))
    return has_any(words.first(1), "check find look see") ? WishKind::ask : WishKind::favour;
  if (has_part(text, "be called,be named,be renamed,be moved") && has_any(all, "file folder directory"))
    return WishKind::handle_files;
  const bool asks = orders_answer || trim_end(text).ends_with('?') || has_any(all, "what whats") ||
                    has_any(words.first(1), kQuestionWords) ||
                    has_part(text, "ですか,何,どれ,どの,どこ,いくつ,教えて");
  // "List them in names.txt" asks for a file.
  if (orders_answer && !files.absent.empty()) return WishKind::write;
  return asks ? std::optional(kind_of_question(all, text)) : std::nullopt;
}

// "Create a.txt and write hello in it" is one piece of work.
void add_wish(std::vector<Wish>& wishes, Wish wish) {
  const NamedFiles& files = wish.files;
  const bool same_kind = !wishes.empty() && wishes.back().kind == wish.kind;
  if (same_kind && wish.kind == WishKind::write) {
    NamedFiles& earlier = wishes.back().files;
    const auto is_unnamed = [](const NamedFiles& named) {
      return named.present.empty() && named.absent.empty();
    };
    if (is_unnamed(earlier)) earlier = files;
    if (is_unnamed(files) || (files.present == earlier.present && files.absent == earlier.absent)) {
      wishes.back().clause += " " + wish.clause;
      return;
    }
  }
  wishes.push_back(std::move(wish));
}

std::string without_joints(std::string_view clause) {
  clause = trim(clause);
  for (const std::string_view joint : {" and", " then", " so", ",", ";", ":"}) {
    if (clause.ends_with(joint)) clause.remove_suffix(joint.size());
  }
  return std::string(clause);
}

void note_topics(RequestReading& reading, Words words, std::string_view text) {
  reading.speaks_of_a_fault =
      has_any(words, "broken bug crashes doesnt error fails fix isnt missing repair should wont wrong") ||
      has_part(text, "Error,直し,バグ,エラー");
  reading.speaks_of_running =
      has_any(words, "run runs execute test tests fail fails failing crash crashes") ||
      has_part(text, "test_,実行,テスト");
  reading.speaks_of_making =
      has_any(words, "create generate implement make new save write") || has_part(text, "作,書いて,保存");
  reading.speaks_of_removing =
      has_any(
          words,
          "call called delete drop instead merge move refactor remove rename replace rewrite rid split") ||
      has_part(text, "削除,消し,名前,書き直,置き換");
  reading.speaks_of_the_directory = has_any(words, "file files folder here my our project these this we") ||
                                    has_part(text, "この,ファイル,フォルダ");
}

}  // namespace

RequestReading read_request(std::string_view request, const std::vector<std::string>& directory_files) {
  constexpr std::size_t kShort = 240;
  constexpr std::size_t kLong = 600;
  // The rest is pasted material.
  std::string_view own_words = request.substr(0, request.find("```"));
  if (own_words.size() > kLong) own_words = utf8_head(own_words.substr(0, own_words.find("\n\n")), 2000);
  const std::string text = compose(own_words);
  const std::vector<std::string> words = words_of(text);
  RequestReading reading{.files = files_named_in(text, directory_files),
                         .key_words = key_words_of(text),
                         .names = names_of(text),
                         .is_short = request.size() <= kShort};
  for (const std::string_view clause : clauses_of(text)) {
    NamedFiles files = files_named_in(clause, directory_files);
    files.are_certain = reading.files.are_certain;
    // A clause such as "write the rows to b.csv" may lean on one before it for its source.
    const NamedFiles in_view{files.present.empty() ? reading.files.present : files.present, files.absent,
                             files.directories};
    if (const auto kind = wish_kind_of(clause, in_view))
      add_wish(reading.wishes, {*kind, without_joints(clause), files});
  }
  note_topics(reading, words, text);
  // With no order and no question, a complaint asks for a repair, and a need for a new file.
  const bool needs = has_any(words, "like need want") && !reading.files.absent.empty();
  if (reading.wishes.empty() && (needs || (reading.speaks_of_a_fault && !reading.files.present.empty())))
    reading.wishes.push_back({WishKind::write, text, reading.files});
  reading.only_asks = !reading.wishes.empty() && std::ranges::all_of(reading.wishes, &Wish::is_question);
  return reading;
}

}  // namespace automata
