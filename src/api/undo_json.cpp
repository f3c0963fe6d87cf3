#include "api/undo_json.hpp"

#include "api/event_from_json.hpp"
#include "api/wire_names.hpp"
#include "base/json.hpp"
#include "base/unicode.hpp"

namespace automata {

Json to_json(const UndoReport& report) {
  Json repository = Json::array();
  for (const auto& [git_directory, name, result, value] : report.repository)
    repository.push_back(
        {{"git_folder", git_directory}, {"name", name}, {"result", wire::name(result)}, {"value", value}});
  return {{"request", report.request},
          {"reverted", to_json(event::TurnFinished{{.changes = report.reverted}}).at("changes")},
          {"kept", report.kept},
          {"not_saved", report.not_saved},
          {"corrections", report.corrections},
          {"repository", std::move(repository)},
          {"build_output", report.build_output},
          {"set_aside", escape_invalid_utf8(report.set_aside.string())},
          {"missing_folder", escape_invalid_utf8(report.missing_folder.string())},
          {"too_old", report.too_old},
          {"files_only", report.files_only}};
}

UndoReport undo_report_from_json(const Json& json) {
  UndoReport report{.request = text_at(json, "request"),
                    .reverted = changes_from_json(member(json, "reverted")),
                    .kept = texts_from_json(member(json, "kept")),
                    .not_saved = texts_from_json(member(json, "not_saved")),
                    .corrections = texts_from_json(member(json, "corrections")),
                    .build_output = texts_from_json(member(json, "build_output")),
                    .set_aside = text_at(json, "set_aside"),
                    .missing_folder = text_at(json, "missing_folder"),
                    .too_old = member(json, "too_old") == true,
                    .files_only = member(json, "files_only") == true};
  for (const Json& change : member(json, "repository")) {
    report.repository.push_back(
        {text_at(change, "git_folder"), text_at(change, "name"),
         wire::value_named(text_at(change, "result"), RepositoryChange::Result::changed_since),
         text_at(change, "value")});
  }
  return report;
}

}  // namespace automata
