"""A copy of the scripts on a made-up machine, whose PATH holds only basic tools and fakes."""

import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
REAL_TOOLS = (
    "awk bash cat chmod cp curl dirname env find flock grep gzip head ln mkdir mv nice perl readlink rm sed "
    "sh sleep sort tar touch tr"
)

FAKE_CMAKE = r"""
[ "$1" = --build ] || { echo "-- Configuring done"; exit; }
cat >/dev/null
if [ -e build/local-automata ]; then
  printf '[0/2] Re-checking globbed directories...\nninja: no work to do.\n'
  exit
fi
mkdir build/busy || exit 1
sleep "${BUILD_SECONDS:-0}"
echo "[1/1] Linking CXX executable local-automata"
cp "$HOME/program" build/local-automata
rm -r build/busy
"""

FAKE_PROGRAM = r"""#!/bin/sh
printf '%s\n' "$$" "$(pwd -P)" "$LOCAL_AUTOMATA_PROVISION" "$@"
cat
exit "${PROGRAM_STATUS:-0}"
"""


class Files(ThreadingHTTPServer):
    """Serves `files` on loopback, with ranges. A path in `cut_once` breaks off half way the first time."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), FileHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.cut_once = set()
        self.ranges = True
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class FileHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        wanted = self.headers["Range"]
        self.server.requests.append((self.path, wanted))
        whole = self.server.files.get(self.path)
        if whole is None:
            self.send_error(404)
            return
        start = int(wanted[len("bytes=") : -1]) if wanted and self.server.ranges else 0
        body = whole[start:]
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(whole) - 1}/{len(whole)}")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.path in self.server.cut_once:
            self.server.cut_once.remove(self.path)
            body = body[: len(body) // 2]
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Machine:
    """Starts as an x86-64 Linux with root, every package and no package manager."""

    def __init__(self, top, url):
        self.home = top.resolve() / "a home"
        self.checkout = self.home / "my checkout"
        self.bin = self.home / "bin"
        self.cache = self.home / ".cache/local-automata"
        self.bin.mkdir(parents=True)
        shutil.copytree(CHECKOUT / "scripts", self.checkout / "scripts")
        for name in ("run", "check", "requirements-dev.txt"):
            shutil.copy(CHECKOUT / name, self.checkout)
        for tool in REAL_TOOLS.split():
            if path := shutil.which(tool, path="/bin:/usr/bin") or shutil.which(tool):
                (self.bin / tool).symlink_to(path)
        self.env = {
            "HOME": str(self.home),
            "PATH": str(self.bin),
            "HF_ENDPOINT": url,
            "LOCAL_AUTOMATA_ENGINE_RELEASES": url,
            "LOCAL_AUTOMATA_SYSROOT": str(self.home / "system"),
        }
        self.write("calls", "")
        self.write("program", FAKE_PROGRAM).chmod(0o755)
        self.write("system/etc/ssl/cert.pem", "")
        self.write("system/usr/include/boost/version.hpp", "#define BOOST_VERSION 108100\n")
        self.write("system/usr/share/poppler/cMap", "")
        for name in ("g++", "ninja", "pkg-config", "rg", "bwrap", "pdftotext", "node", "npm"):
            self.fake(name)
        self.fake("cmake", FAKE_CMAKE)
        self.fake("ldconfig", "echo 'libgomp.so.1 (libc6)'")
        self.fake("id", "echo 0")
        self.set_platform("Linux", "x86_64")

    def write(self, path, text):
        path = self.home / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def fake(self, name, body=""):
        (self.bin / name).unlink(missing_ok=True)  # never write through a link to the real tool
        script = f'#!/bin/sh\necho "{name} $*" >>"$HOME/calls"\n{body}\n'
        self.write(self.bin / name, script).chmod(0o755)

    def set_platform(self, system, cpu):
        self.fake("uname", f'[ "$1" = -s ] && echo {system} || echo {cpu}')

    def uninstall(self, *names):
        """Takes programs off PATH until a fake package manager is told to install anything."""
        (self.home / "shelf").mkdir(exist_ok=True)
        for name in names:
            (self.bin / name).rename(self.home / "shelf" / name)

    def add_manager(self, name):
        self.fake(name, 'cat; echo chatter; case " $* " in *" install "*) mv ~/shelf/* ~/bin ;; esac')

    def calls(self, name):
        lines = (self.home / "calls").read_text().splitlines()
        return [line.removeprefix(name + " ") for line in lines if line.startswith(name + " ")]

    def start(self, script, *args, cwd=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [self.checkout / script, *args]
        return subprocess.Popen(command, cwd=cwd or self.home, env=self.env, text=True, **pipes)

    def run(self, script, *args, cwd=None, stdin=""):
        return finish(self.start(script, *args, cwd=cwd), stdin)


def finish(process, stdin=""):
    try:
        stdout, stderr = process.communicate(stdin, timeout=60)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)
