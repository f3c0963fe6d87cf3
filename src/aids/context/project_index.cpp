#include "aids/context/project_index.hpp"

#include <algorithm>
#include <cmath>

#include "automata/error.hpp"
#include "base/key_words.hpp"
#include "base/text.hpp"
#include "workspace/project_files.hpp"

namespace automata {
namespace {

constexpr std::size_t kMaxTerms = 32;
constexpr std::size_t kLargestWholePassage = 2500;
constexpr std::size_t kLongestPassage = 50;

// A name also stands for its parts. Of a long text the end says most, as in a stack trace.
std::vector<std::string> terms_of(std::string_view query) {
  std::vector<std::string> terms = key_words_of(std::string(query) + " " + replace_all(query, "_", " "));
  if (terms.size() > kMaxTerms) terms.erase(terms.begin() + kMaxTerms / 2, terms.end() - kMaxTerms / 2);
  return terms;
}

// A short term counts only where a word begins: "age" is in "ages", and not in "page".
double count_term(std::string_view text, const std::string& term) {
  constexpr std::size_t kShortestPart = 5;
  double count = 0;
  for (std::size_t at = text.find(term); at != std::string_view::npos; at = text.find(term, at + term.size()))
    count += term.size() >= kShortestPart || at == 0 || text[at - 1] < 'a' || text[at - 1] > 'z' ? 1 : 0;
  return count;
}

std::vector<Passage> passages_of(const IndexedFile& file, std::size_t lines) {
  if (file.text.size() <= kLargestWholePassage) return {{0, lines}};
  std::vector<Passage> passages;
  auto next = file.definitions.begin();
  for (std::size_t line = 0; line < lines; ++line) {
    const bool defines = next != file.definitions.end() && next->line == line;
    if (defines || passages.empty() || line - passages.back().first_line == kLongestPassage)
      passages.push_back({line, line, defines ? next++->name : ""});
    passages.back().end_line = line + 1;
  }
  return passages;
}

void read_files(const Workspace& workspace, std::vector<IndexedFile>& files,
                const std::vector<std::string>& terms, const std::stop_token& stop) {
  constexpr std::size_t kMaxFiles = 4'000;
  constexpr std::size_t kMaxBytes = std::size_t{16} << 20;
  std::vector<std::pair<int, std::size_t>> order;
  for (std::size_t at = 0; at < files.size(); ++at) {
    const std::string path = ascii_lower(files[at].path);
    const bool matches =
        std::ranges::any_of(terms, [&](const std::string& term) { return count_term(path, term) > 0; });
    order.emplace_back((matches ? 0 : 2) + (is_source_file(path) ? 0 : 1), at);
  }
  std::ranges::sort(order);
  order.resize(std::min(order.size(), kMaxFiles));
  std::size_t bytes = 0;
  for (const auto& [rank, at] : order) {
    if (stop.stop_requested()) throw Cancelled();
    IndexedFile& file = files[at];
    std::optional<std::string> text =
        bytes < kMaxBytes ? read_project_file(workspace, file.path) : std::nullopt;
    if (!text) continue;
    bytes += text->size();
    file.is_read = true;
    file.text = *std::move(text);
    if (is_source_file(file.path)) file.definitions = definitions_in(file.text);
  }
}

struct Hit {
  Passage* passage;
  std::size_t term;
  double weight;
};

void find_terms(IndexedFile& file, const std::vector<std::string>& terms, std::vector<Hit>& hits) {
  constexpr double kUsualBytes = 800;
  const std::string path = ascii_lower(file.path.substr(0, file.path.rfind('.')));
  const std::string text = ascii_lower(file.text);
  const std::vector<std::string_view> lines = split_lines(text);
  file.passages = passages_of(file, lines.size());
  for (Passage& passage : file.passages) {
    const std::string_view part = lines.empty() ? ""
                                                : std::string_view(lines[passage.first_line].begin(),
                                                                   lines[passage.end_line - 1].end());
    std::string names;
    for (const Definition& definition :
         std::ranges::equal_range(file.definitions, passage.first_line, {}, &Definition::line))
      names = definition.name;
    if (file.passages.size() == 1) {
      for (const Definition& definition : file.definitions) names += " " + definition.name;
    }
    names = ascii_lower(names);
    const double damping = 1.2 * (0.25 + 0.75 * static_cast<double>(part.size()) / kUsualBytes);
    for (std::size_t term = 0; term < terms.size(); ++term) {
      const double count = count_term(part, terms[term]);
      const double weight =
          count / (count + damping) + (count_term(names, terms[term]) > 0 ? 1 : 0) +
          ((count > 0 || passage.first_line == 0) && count_term(path, terms[term]) > 0 ? 0.5 : 0);
      if (weight > 0) hits.push_back({&passage, term, weight});
    }
  }
}

}  // namespace

std::vector<IndexedFile> index_files(const Workspace& workspace, const std::vector<std::string>& paths,
                                     std::string_view query, const std::stop_token& stop) {
  const std::vector<std::string> terms = terms_of(query);
  std::vector<IndexedFile> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) files.push_back({path});
  read_files(workspace, files, terms, stop);

  std::vector<Hit> hits;
  double passages = 0;
  for (IndexedFile& file : files) {
    find_terms(file, terms, hits);
    passages += static_cast<double>(file.passages.size());
  }
  std::vector<double> frequencies(terms.size());
  for (const Hit& hit : hits) ++frequencies[hit.term];
  for (const Hit& hit : hits)
    hit.passage->score += hit.weight * std::log(1 + passages / frequencies[hit.term]);
  for (IndexedFile& file : files) {
    // Tests and documents speak of everything, and the work is seldom in them.
    const double share = is_source_file(file.path) && !is_test_file(file.path) ? 1 : 0.5;
    for (Passage& passage : file.passages) file.score = std::max(file.score, passage.score *= share);
  }
  return files;
}

std::vector<const IndexedFile*> by_score(const std::vector<IndexedFile>& files) {
  std::vector<const IndexedFile*> ranked;
  ranked.reserve(files.size());
  for (const IndexedFile& file : files) ranked.push_back(&file);
  std::ranges::stable_sort(ranked, std::greater(), &IndexedFile::score);
  return ranked;
}

}  // namespace automata
