#include <fmt/format.h>

#include <algorithm>

#include "automata/error.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "media/document.hpp"
#include "os/files.hpp"
#include "os/process/process.hpp"

namespace automata {
namespace {

constexpr Seconds kPdfTimeout{120};
constexpr std::size_t kMaxPdfTextBytes = std::size_t{64} << 20;
// 2 GiB of memory, where the system can limit that, and some MiB for the file of errors.
constexpr auto kWithinLimits = R"(ulimit -v 2097152 2>/dev/null; ulimit -f 32768; exec "$@")";

#ifdef __APPLE__
constexpr auto kPopplerPackage = "poppler";
#else
constexpr auto kPopplerPackage = "poppler-utils";
#endif

struct Extraction {
  RunResult run;
  std::string text;
  std::string errors;
};

Extraction run_pdftotext(const fs::path& program, std::string_view file, const std::stop_token& stop) {
  const TemporaryDirectory scratch;
  const fs::path copy = scratch.path() / "document.pdf";
  const fs::path log = scratch.path() / "errors";
  write_all(open_for_append(copy).get(), file, copy.string());
  const Fd error_file = open_for_append(log);
  // -raw keeps the order of writing. The default splits a table's rows, and -layout joins a paper's columns.
  const Launch launch{
      .argv = {"/bin/sh", "-c", kWithinLimits, "sh", program, "-raw", "-enc", "UTF-8", copy, "-"},
      .errors = error_file.get(),
      .tether = Launch::Tether::kill};
  Extraction result;
  result.run = run_process(launch, {kPdfTimeout, stop}, [&](std::string_view piece) {
    return result.text.append(piece).size() <= kMaxPdfTextBytes;
  });
  result.errors = read_file_head(log, std::size_t{64} * 1024).value_or("");
  return result;
}

// The name of the prompt that says why the text cannot be used; empty if it can.
std::string_view pdf_error_in(const Extraction& result, bool has_text) {
  constexpr int kCopyingForbidden = 3;
  if (result.run.end == RunResult::End::timed_out) return "pdf.too_slow";
  if (result.run.end == RunResult::End::abandoned) return "pdf.too_much_text";
  if (!result.run.succeeded()) {
    const bool locked = result.run.status == kCopyingForbidden || contains(result.errors, "password") ||
                        contains(result.errors, "security handler");
    return locked ? "pdf.encrypted" : "pdf.broken";
  }
  // The Latin letters would come through, and all else be left out unseen.
  if (contains(result.errors, "Missing language pack")) return "pdf.no_language_pack";
  if (has_text) return "";
  return contains(result.errors, "Syntax Error") ? "pdf.broken" : "pdf.scanned";
}

}  // namespace

std::string PdfText::page_with_heading(std::size_t number) const {
  const std::string& text = pages.at(number - 1);
  return prompt("pdf.page", fmt::arg("number", number), fmt::arg("count", pages.size())) + "\n" +
         (text.empty() ? prompt("pdf.page_without_text") : text) + "\n";
}

std::string PdfText::text() const {
  std::string all;
  for (std::size_t number = 1; number <= pages.size(); ++number) all += page_with_heading(number);
  return all;
}

std::string PdfText::pages_without_text() const {
  constexpr std::size_t kMaxRanges = 12;
  std::vector<std::string> ranges;
  for (std::size_t first = 0; first < pages.size(); ++first) {
    if (!pages[first].empty()) continue;
    std::size_t last = first;
    while (last + 1 < pages.size() && pages[last + 1].empty()) ++last;
    ranges.push_back(last == first ? std::to_string(first + 1) : fmt::format("{}-{}", first + 1, last + 1));
    first = last;
  }
  if (ranges.size() > kMaxRanges) {
    ranges.resize(kMaxRanges);
    ranges.emplace_back("and more");
  }
  return join(ranges, ", ");
}

PdfText read_pdf(std::string_view file, std::string_view name, const std::vector<fs::path>& writable,
                 const std::stop_token& stop) {
  const std::optional<fs::path> program = find_program_outside("pdftotext", writable);
  if (!program) {
    throw Error(prompt("pdf.no_pdftotext", fmt::arg("name", name),
                       fmt::arg("command", install_command(kPopplerPackage))));
  }
  Extraction result = run_pdftotext(*program, file, stop);
  if (result.run.end == RunResult::End::cancelled) throw Cancelled();

  std::erase(result.text, '\0');
  if (result.text.ends_with('\f')) result.text.pop_back();  // A form feed ends each page.
  PdfText pdf;
  for (const std::string_view page : split(result.text, '\f'))
    pdf.pages.push_back(escape_invalid_utf8(trim(page)));
  const bool has_text = std::ranges::any_of(pdf.pages, [](const std::string& page) { return !page.empty(); });
  if (const std::string_view error = pdf_error_in(result, has_text); !error.empty()) {
    throw Error(prompt(error, fmt::arg("name", name), fmt::arg("seconds", kPdfTimeout.count()),
                       fmt::arg("command", install_command("poppler-data"))));
  }
  return pdf;
}

}  // namespace automata
