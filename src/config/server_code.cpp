#include <algorithm>
#include <cctype>
#include <set>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "config/code_trust.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

bool has_code_extension(const fs::path& path) {
  return is_among(ascii_lower(path.extension().native()),
                  ".bash .cjs .dll .exs .go .jar .java .jl .js .kts .lua .mjs .mts .php .pl .ps1 .py .pyz .r "
                  ".rb .rs .sh .swift .ts .tsx .wasm .zsh");
}

// What a tool that builds or finds the program reads from its directory.
std::string_view files_read_by(std::string_view tool) {
  if (is_among(tool, "npm pnpm yarn bun")) return "package.json .npmrc";
  if (tool == "npx") return ".npmrc";
  if (is_among(tool, "uv poetry pdm")) return "pyproject.toml uv.toml .venv/bin/python";
  if (tool == "cargo") return "Cargo.toml build.rs src .cargo/config.toml";
  if (tool == "go") return "go.mod main.go cmd internal pkg";
  if (tool == "deno") return "deno.json";
  return tool == "make" ? "Makefile" : "";
}

std::vector<std::string> words_of_code(std::string_view line) {
  std::vector<std::string> words(1);
  for (const char byte : line) {
    const auto code = static_cast<unsigned char>(byte);
    if (code >= 0x80 || std::isalnum(code) != 0 || contains("_./@-", std::string_view(&byte, 1))) {
      words.back() += byte;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

class EntryPoints {
 public:
  explicit EntryPoints(const McpServer& server)
      : directory_(real_path(server.cwd.empty() ? "." : server.cwd)) {
    if (contains(server.command, "/")) {
      add(server.command);
    } else if (server.env.contains("PATH")) {
      for (const std::string_view directory : split(server.env.at("PATH"), ':'))
        add(fs::path(directory) / server.command);
    }
    const std::string tool = fs::path(server.command).filename();
    std::string before;
    for (const std::string& argument : server.args) {
      read_argument(tool, before, argument);
      before = argument;
    }
    for (const auto& [name, value] : server.env) add_scripts_in(value);
    for (const std::string_view name : split(files_read_by(tool), ' ')) {
      if (!name.empty()) add(name);
    }
  }

  std::vector<fs::path> paths() const { return {paths_.begin(), paths_.end()}; }

 private:
  void add(const fs::path& path) { paths_.insert((directory_ / path).lexically_normal()); }

  void add_scripts_in(std::string_view text) {
    for (const std::string& word : words_of_code(text)) {
      if (has_code_extension(word) || (contains(word, "/") && is_script(word))) add(word);
    }
  }

  // Not a log or a database, which the server itself would change.
  bool is_script(const fs::path& given) const {
    std::error_code ignored;
    return fs::is_regular_file(directory_ / given, ignored) &&
           (has_code_extension(given) || read_file_head(directory_ / given, 2) == "#!");
  }

  void read_argument(const std::string& tool, const std::string& before, const std::string& argument) {
    std::error_code ignored;
    if (is_among(before, "--directory --project --prefix --cwd -C")) {
      directory_ = real_path(directory_ / argument);
    } else if (before == "-m") {
      const std::string top = argument.substr(0, argument.find('.'));
      for (const std::string& name : {top + ".py", top, "src/" + top}) add(name);
    } else if (is_script(argument) || (before.empty() && !fs::path(argument).has_extension() &&
                                       fs::is_regular_file(directory_ / argument, ignored))) {
      add(argument);
    } else if (tool == "npx" && !argument.starts_with('-') && (before.empty() || before.starts_with('-'))) {
      const std::string package = argument.substr(0, argument.find('@', 1));
      if (!package.starts_with('.') && !package.starts_with('/')) {
        add("node_modules/" + package + "/package.json");
        add("node_modules/.bin/" + package);
      }
    } else {
      add_scripts_in(argument);
    }
  }

  fs::path directory_;
  std::set<fs::path> paths_;
};

class CodeWalk {
 public:
  CodeWalk(const fs::path& entry, fs::path scope) : scope_(std::move(scope)) {
    bases_ = {real_path(entry).parent_path(), scope_, scope_ / "src"};
    std::error_code ignored;
    const fs::path environment = entry.parent_path().parent_path();
    if (fs::exists(environment / "pyvenv.cfg", ignored)) add_installed(environment / "lib");
    add(entry);
    while (!waiting_.empty()) {
      const fs::path next = std::move(waiting_.back());
      waiting_.pop_back();
      read(next);
    }
  }

  std::map<std::string, std::string> digests;

 private:
  static std::string stamp_of(const fs::path& file) {
    std::error_code ignored;
    return fmt::format(
        "{} {} {}\n", file.native(), fs::file_size(file, ignored),
        static_cast<std::int64_t>(fs::last_write_time(file, ignored).time_since_epoch().count()));
  }

  // Sorted, and without the caches that running the code would change.
  static std::vector<fs::path> files_below(const fs::path& directory) {
    constexpr std::size_t kMaxFiles = 100'000;
    std::vector<fs::path> files;
    std::error_code ignored;
    fs::recursive_directory_iterator entry(directory, fs::directory_options::skip_permission_denied, ignored);
    for (; entry != fs::end(entry) && files.size() < kMaxFiles; entry.increment(ignored)) {
      if (is_among(entry->path().filename().native(), "__pycache__ .cache .git .vite .vite-temp"))
        entry.disable_recursion_pending();
      if (!entry->is_directory(ignored)) files.push_back(*entry);
    }
    std::ranges::sort(files);
    return files;
  }

  void add(const fs::path& given) {
    constexpr std::size_t kMaxFiles = 5000;
    const fs::path path = given.lexically_normal();
    std::error_code ignored;
    if (digests.size() >= kMaxFiles || digests.contains(path) || !fs::exists(path, ignored)) return;
    if (!is_within(path, scope_) && !is_within(real_path(path), scope_)) return;
    digests[path] = "";
    waiting_.push_back(path);
  }

  // There are too many to read, so their sizes and times stand for them.
  void add_installed(const fs::path& directory) {
    std::error_code ignored;
    if (digests.contains(directory) || !fs::is_directory(directory, ignored)) return;
    Sha256 digest;
    for (const fs::path& file : files_below(directory)) digest.add(stamp_of(file));
    digests[directory] = digest.hex();
  }

  void read(const fs::path& path) {
    constexpr std::size_t kMaxFileBytes = 8 << 20;
    const fs::path real = real_path(path);
    std::error_code ignored;
    if (fs::is_directory(real, ignored)) {
      digests.erase(path);
      if (!directories_.insert(real).second) return;
      for (const fs::path& file : files_below(path)) {
        if (has_code_extension(file)) add(file);
      }
      return;
    }
    const bool is_ours = is_within(real, scope_) && fs::is_regular_file(real, ignored);
    const std::string text = is_ours ? read_file_head(real, kMaxFileBytes).value_or("") : "";
    digests[path] = sha256((text.size() == kMaxFileBytes ? stamp_of(real) : real.native() + "\n") + text);
    const std::size_t packages = real.native().find("/node_modules/");
    if (packages != std::string::npos) {
      if (is_ours) add_installed(real.native().substr(0, packages) + "/node_modules");
    } else if (text.find('\0') == std::string::npos) {
      for (const std::string_view line : split_lines(text)) follow(real, trim(line));
    }
  }

  void follow(const fs::path& file, std::string_view line) {
    constexpr std::size_t kMaxLine = 2000;  // Longer ones are bundles or data.
    if (line.size() > kMaxLine) return;
    const fs::path directory = file.parent_path();
    const std::string extension = file.extension();
    const bool is_javascript =
        is_among(extension, ".cjs .js .mjs .mts .ts .tsx") || file.filename() == "package.json";
    const bool names_modules = extension == ".toml"
                                   ? contains(line, ":") && !contains(line, "://")
                                   : line.starts_with("import ") || line.starts_with("from ");
    const bool loads = contains(line, "require") || contains(line, "import") || contains(line, "from");
    for (const std::string& word : words_of_code(line)) {
      if (has_code_extension(word)) {
        // The last is for a script that finds its own directory, as in "$(dirname "$0")/lib.sh".
        for (const fs::path& path :
             {directory / word, scope_ / word, directory / word.substr(word.find('/') + 1)})
          add(path);
        if (is_javascript) add((directory / word).replace_extension(".ts"));
      } else if (is_javascript && loads && word.starts_with('.')) {
        for (const char* ending : {".js", ".cjs", ".mjs", ".ts", ".tsx", "/index.js", "/index.ts"})
          add(directory / (word + ending));
      } else if (!is_javascript && names_modules) {
        add_python_module(directory, word);
      } else if (extension == ".rb" && loads) {
        add(directory / (word + extension));
      }
    }
    if (!is_javascript || !(loads || extension == ".json")) return;
    for (fs::path above = directory; is_within(above, scope_) && above.has_relative_path();
         above = above.parent_path())
      add_installed(above / "node_modules");
  }

  // A package counts as a whole, as its parts import each other in many ways.
  void add_python_module(const fs::path& directory, std::string_view name) {
    name.remove_prefix(std::min(name.find_first_not_of('.'), name.size()));
    const std::string top(name.substr(0, name.find_first_of("./")));
    if (top.empty()) return;
    std::vector<fs::path> places = bases_;
    places.push_back(directory);
    for (const fs::path& place : places) {
      add(place / (top + ".py"));
      add(place / top);
    }
  }

  fs::path scope_;
  std::vector<fs::path> bases_;
  std::vector<fs::path> waiting_;
  std::set<fs::path> directories_;
};

}  // namespace

std::vector<fs::path> entry_points(const McpServer& server) {
  return server.command.empty() ? std::vector<fs::path>() : EntryPoints(server).paths();
}

std::map<std::string, std::string> code_digests(const fs::path& entry, const fs::path& scope) {
  return CodeWalk(entry, scope).digests;
}

}  // namespace automata
