import io
import tarfile

import pytest

from fake_machine import finish

TAG_PATH = "/latest/download/nightly-tag.txt"


def publish(files, flavour, script="echo version 1"):
    body = f"#!/bin/sh\n{script}\n".encode()
    member = tarfile.TarInfo("llama-b42/llama-server")
    member.size, member.mode = len(body), 0o755
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        tar.addfile(member, io.BytesIO(body))
    path = f"/download/b42/llama-b42-bin-ubuntu-{flavour}.tar.gz"
    files.files |= {TAG_PATH: b"b42\n", path: archive.getvalue()}
    return path


def provision(machine):
    return machine.run("scripts/provision", "engine")


def cached(machine):
    return f"{machine.cache}/engine/bin/llama-server\n"


def add_display(machine, driver):
    machine.write("system/dev/dri/renderD128", "")
    machine.write("system/sys/class/drm/renderD128/device/uevent", f"DRIVER={driver}\n")


def make_debian(machine):
    machine.write("system/etc/os-release", "ID=debian\nVERSION_CODENAME=bookworm\n")


def test_unknown_request_prints_the_usage(machine):
    result = machine.run("scripts/provision", "everything")
    assert (result.returncode, result.stdout) == (2, "")
    assert "engine|fallback-model|tiny-model" in result.stderr


def test_server_on_path_wins(machine):
    machine.fake("llama-server")
    assert provision(machine).stdout == f"{machine.bin}/llama-server\n"
    assert not machine.cache.exists()


def test_mac_takes_homebrews(machine):
    machine.set_platform("Darwin", "arm64")
    machine.fake("llama-server")
    machine.uninstall("llama-server")
    machine.add_manager("brew")
    assert provision(machine).stdout == f"{machine.bin}/llama-server\n"
    assert machine.calls("brew") == ["install llama.cpp"]


@pytest.mark.parametrize(("cpu", "flavour"), [("x86_64", "x64"), ("aarch64", "arm64")])
def test_other_linux_takes_the_release_once(machine, files, cpu, flavour):
    machine.set_platform("Linux", cpu)
    add_display(machine, "virtio_gpu")
    publish(files, flavour)
    together = [machine.start("scripts/provision", "engine") for _ in range(2)]
    assert [finish(process).stdout for process in together] == [cached(machine)] * 2
    again = provision(machine)
    assert (again.stdout, again.stderr) == (cached(machine), "")
    assert len(files.requests) == 2


@pytest.mark.parametrize(
    ("gpu", "packages"), [("amdgpu", "libvulkan1 mesa-vulkan-drivers"), ("nvidia", "libvulkan1")]
)
def test_gpu_takes_vulkan_even_on_debian(machine, files, gpu, packages):
    make_debian(machine)
    add_display(machine, gpu)
    if gpu == "nvidia":
        machine.write("system/dev/nvidiactl", "")
    machine.fake("ldconfig", "echo 'libgomp.so.1 (libc6)'; cat ~/libraries")
    machine.fake(
        "apt-get",
        "echo 'libvulkan.so.1 (libc6)' >~/libraries; icd=~/system/usr/share/vulkan/icd.d\n"
        'mkdir -p "$icd"; touch "$icd/radeon_icd.json"',
    )
    publish(files, "vulkan-x64")
    result = provision(machine)
    assert f"Installing with apt: {packages}\n" in result.stderr
    assert result.stdout == cached(machine)


@pytest.mark.parametrize("ranges", [True, False])
def test_broken_download_is_finished_next_time(machine, files, ranges):
    asset = publish(files, "x64")
    files.cut_once.add(asset)
    files.ranges = ranges
    assert provision(machine).returncode == 1
    assert not (machine.cache / "engine").exists()
    assert provision(machine).stdout == cached(machine)
    assert (asset, f"bytes={len(files.files[asset]) // 2}-") in files.requests


def test_damaged_archive_is_fetched_again(machine, files):
    files.files[publish(files, "x64")] = b"not an archive"
    assert "damaged" in provision(machine).stderr
    publish(files, "x64")
    assert provision(machine).stdout == cached(machine)


def test_server_that_cannot_run_is_not_installed(machine, files):
    publish(files, "x64", "echo GLIBC_2.99 not found; exit 1")
    result = provision(machine)
    assert (result.returncode, result.stdout) == (1, "")
    assert "GLIBC_2.99" in result.stderr
    assert not (machine.cache / "engine").exists()


def test_page_in_place_of_a_tag_is_refused(machine, files):
    files.files[TAG_PATH] = b"<html>Log in to this network</html>"
    assert "did not name a build" in provision(machine).stderr


def test_debian_installs_its_own_package_where_it_has_one(machine):
    make_debian(machine)
    machine.fake("llama-server")
    machine.uninstall("llama-server")
    machine.add_manager("apt-get")
    machine.fake("apt-cache", "echo '  Candidate: 11669-1'")
    assert provision(machine).stdout == f"{machine.bin}/llama-server\n"
    assert machine.calls("apt-get")[-1].endswith(" llama.cpp-tools")


@pytest.mark.parametrize(
    ("architecture", "loader"),
    [
        ("amd64", "x86_64-linux-gnu/ld-linux-x86-64.so.2"),
        ("arm64", "aarch64-linux-gnu/ld-linux-aarch64.so.1"),
    ],
)
def test_older_debian_unpacks_from_the_mirror_that_verifies(machine, architecture, loader):
    make_debian(machine)
    machine.fake("id", "echo 1000")
    machine.write(f"deb/usr/lib/{loader}", '#!/bin/sh\necho "$$ $3 $4"').chmod(0o755)
    machine.fake("dpkg", f'if [ "$1" = -x ]; then cp -R ~/deb "$3"; else echo {architecture}; fi')
    machine.fake(
        "apt-get",
        """case $* in
          *--no-release-info*) printf 'file:/vendor stable\\nfile:/mirror bookworm\\n' ;;
          *update) grep 'signed-by=.*debian-archive-keyring.gpg] file:/mirror ' "${3%/*}/sources.list" ;;
        esac""",
    )
    assert provision(machine).stdout == cached(machine)
    server = machine.start(cached(machine).strip(), "--help")
    assert (
        finish(server).stdout == f"{server.pid} {machine.cache}/engine/debian/usr/bin/llama-server --help\n"
    )
