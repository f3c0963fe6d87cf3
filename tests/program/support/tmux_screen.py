"""The program in a real terminal: a tmux server on a socket of its own."""

import shlex
import shutil
import subprocess
import tempfile

import pytest

from harness import wait_for


class Screen:
    def __init__(self, user, socket):
        self.user = user
        self.socket = socket

    def tmux(self, *arguments, input=None):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *map(str, arguments)]
        done = subprocess.run(command, env=self.user.env, input=input, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def open(self, *arguments, config=True, columns=100, until="/help"):
        """Afterwards the screen shows the exit status, and whether the terminal's modes are as they were."""
        program = shlex.join(self.user.command(*arguments, config=config))
        script = (
            f'trap : INT; before=$(stty -g); {program}; status=$?; [ "$before" = "$(stty -g)" ] && '
            'echo "ended with $status"; read -r _'
        )
        self.tmux("new-session", "-d", "-x", columns, "-y", 40, "-c", self.user.directory, "sh", "-c", script)
        self.expect(until)

    def text(self, *flags):
        return self.tmux("capture-pane", "-p", *flags)

    def wait_until(self, condition):
        try:
            wait_for(condition)
        except AssertionError:
            pytest.fail(f"gave up waiting, with the cursor at {self.caret()}, on:\n{self.text()}")

    def expect(self, words):
        self.wait_until(lambda: words in self.text("-J"))

    def caret(self):
        """The row that the real cursor is on, and its column."""
        *rows, place = self.text(";", "display", "-p", "#{cursor_y} #{cursor_x}").splitlines()
        row, column = map(int, place.split())
        return rows[row], column

    def expect_caret(self, row, column):
        self.wait_until(lambda: self.caret() == (row, column))

    def expect_idle(self):
        self.wait_until(lambda: "Ctrl-C to stop" not in self.text() and self.caret() == (">", 2))

    def type(self, text):
        self.tmux("send-keys", "-l", text)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def send(self, text):
        self.type(text + "\r")

    def paste(self, text):
        self.tmux("load-buffer", "-", ";", "paste-buffer", "-p", input=text)


@pytest.fixture(name="screen")
def screen_fixture(user):
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    with tempfile.TemporaryDirectory() as directory:  # pytest's own is too long a path for a socket
        screen = Screen(user, f"{directory}/socket")
        yield screen
        screen.tmux("kill-server")
