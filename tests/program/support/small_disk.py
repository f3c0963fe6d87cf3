"""A disk that can be filled or made read-only: a tmpfs, in a mount namespace of the test's own."""

import contextlib
import errno
import shutil
import subprocess
from pathlib import Path

import pytest


class Disk:
    """`seen` is where the test finds what the program finds at the mount point."""

    def __init__(self, directory, holder):
        self.directory = directory
        self.inside = ["nsenter", "--target", str(holder.pid), "--user", "--mount", "--preserve-credentials"]
        self.seen = Path(f"/proc/{holder.pid}/root{directory}")

    def fill(self, leaving=0):
        with pytest.raises(OSError) as full, open(self.seen / "filler", "ab", buffering=0) as filler:
            while True:
                filler.write(bytes(1 << 16))
        assert full.value.errno == errno.ENOSPC
        with open(self.seen / "filler", "ab") as filler:
            filler.truncate(filler.tell() - leaving)

    def free_bytes(self):
        return shutil.disk_usage(self.seen).free

    def make_read_only(self):
        self._remount("ro")

    def repair(self):
        self._remount("rw")
        (self.seen / "filler").unlink(missing_ok=True)

    def _remount(self, how):
        subprocess.run([*self.inside, "mount", "-o", f"remount,bind,{how}", self.directory], check=True)


@contextlib.contextmanager
def disk_at(user, directory, size="4m"):
    """From now on the user's programs find an empty disk at `directory`."""
    if not shutil.which("unshare"):
        pytest.skip("a disk of the test's own needs Linux's unshare")
    directory.mkdir(parents=True, exist_ok=True)
    script = f'mount -t tmpfs -o size={size} disk "$0" && echo mounted && read -r _'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, directory]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as holder:
        if not holder.stdout.readline():
            pytest.skip(f"this machine gives no mount namespace: {holder.stderr.read()}")
        disk = Disk(directory, holder)
        outside = user.command
        prefix = [*disk.inside, "env", "-C", str(user.directory)]
        user.command = lambda *arguments, **options: [*prefix, *outside(*arguments, **options)]
        yield disk
