"""The optimised build, installed in each way that the manual gives."""

import os
import shutil
import subprocess

import pytest

from harness import CHECKOUT

RELEASE = CHECKOUT / "build"


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=1200, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def needs(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def project_files(directory="."):
    """Those that a commit of the checkout would hold, as it is now."""
    listed = output_of(
        "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", directory, cwd=CHECKOUT
    )
    return [name for name in listed.split("\0") if os.path.isfile(CHECKOUT / name)]


@pytest.fixture(name="release", scope="session")
def release_fixture():
    if not (RELEASE / ".built").exists():
        pytest.skip("there is no optimised build; scripts/build makes it")
    return RELEASE


@pytest.fixture(name="prefix", scope="session")
def prefix_fixture(release, tmp_path_factory):
    """Moved after the install, so that nothing can rest on where it was put."""
    top = tmp_path_factory.mktemp("installed")
    manifest = release / "install_manifest.txt"  # a real install's is what removes that one
    kept = manifest.read_bytes() if manifest.exists() else None
    output_of("cmake", "--install", release, "--prefix", top / "first")
    manifest.unlink()
    if kept is not None:
        manifest.write_bytes(kept)
    return (top / "first").rename(top / "moved 場所")


@pytest.fixture(name="debs", scope="session")
def debs_fixture(release, tmp_path_factory):
    """Each package's file, by its name."""
    needs("dpkg-shlibdeps", "file")
    directory = tmp_path_factory.mktemp("packages")
    output_of("cpack", "-B", directory, cwd=release)
    return {file.name.split("_")[0]: file for file in directory.glob("*.deb")}


@pytest.fixture(name="deb_prefix", scope="session")
def deb_prefix_fixture(debs, tmp_path_factory):
    root = tmp_path_factory.mktemp("unpacked")
    for file in debs.values():
        output_of("dpkg-deb", "--extract", file, root)
    return root / "usr"
