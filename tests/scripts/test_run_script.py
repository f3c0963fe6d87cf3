import os
import time

import pytest

from fake_machine import FAKE_CMAKE, finish


def test_becomes_the_program_with_the_callers_directory_arguments_and_stdin(machine):
    machine.env["PROGRAM_STATUS"] = "7"
    process = machine.start("run", "-p", "two words", "")
    result = finish(process, "piped\n")
    provision = machine.checkout / "scripts/provision"
    assert result.stdout == f"{process.pid}\n{machine.home}\n{provision}\n-p\ntwo words\n\npiped\n"
    assert result.returncode == 7
    assert "[1/1] Linking" in result.stderr


def test_second_run_is_silent_and_does_not_configure(machine):
    machine.run("run")
    result = machine.run("run")
    assert (result.returncode, result.stderr) == (0, "")
    assert machine.calls("cmake").count("--preset default") == 1


def test_a_changed_page_is_announced_as_a_build(machine):
    machine.run("run")
    page = machine.write(machine.checkout / "frontend/src/main.tsx", "")
    os.utime(page, (time.time() + 5,) * 2)
    assert "Building." in machine.run("run").stderr


def test_works_through_a_chain_of_links(machine):
    (machine.home / "first").symlink_to("my checkout/run")
    (machine.bin / "second").symlink_to(machine.home / "first")
    result = machine.run(machine.bin / "second", cwd=machine.bin)
    assert result.stdout.splitlines()[1:] == [str(machine.bin), str(machine.checkout / "scripts/provision")]


def test_moved_checkout_is_configured_afresh(machine):
    machine.run("run")
    machine.write(machine.checkout / "build/CMakeCache.txt", "old paths")
    machine.checkout = machine.checkout.rename(machine.home / "moved")
    assert machine.run("run").returncode == 0
    assert not (machine.checkout / "build/CMakeCache.txt").exists()
    assert machine.calls("cmake").count("--preset default") == 2


@pytest.mark.parametrize("locker", ["flock", "perl"])
def test_two_runs_take_turns(machine, locker):
    if locker == "perl":
        (machine.bin / "flock").unlink(missing_ok=True)
    machine.env["BUILD_SECONDS"] = "1"
    results = [finish(process) for process in [machine.start("run"), machine.start("run")]]
    assert [result.returncode for result in results] == [0, 0]
    assert sum("Linking" in result.stderr for result in results) == 1


def test_running_program_does_not_hold_the_lock(machine):
    first = machine.start("run")
    first.stdout.readline()
    second = machine.run("run")
    finish(first)
    assert (second.returncode, second.stderr) == (0, "")


def test_failed_build_shows_the_error_and_does_not_start_the_old_program(machine):
    machine.run("run")
    machine.fake("cmake", "echo 'main.cpp:1: error: oops'; exit 1")
    result = machine.run("run")
    assert (result.returncode, result.stdout) == (1, "")
    assert "error: oops" in result.stderr
    machine.fake("cmake", FAKE_CMAKE)
    assert machine.run("run").returncode == 0


def test_root_installs_only_what_is_missing_and_leaves_stdin_and_stdout_alone(machine):
    machine.uninstall("rg", "ninja")
    machine.add_manager("apt-get")
    result = machine.run("run", stdin="piped")
    assert "Installing with apt: ninja-build ripgrep\n" in result.stderr
    assert machine.calls("apt-get")[-1].endswith("--no-install-recommends ninja-build ripgrep")
    assert result.stdout.endswith("provision\npiped")
    assert "chatter" not in result.stdout


def test_other_users_install_through_sudo(machine):
    machine.uninstall("rg")
    machine.add_manager("apt-get")
    machine.fake("id", "echo 1000")
    machine.fake("sudo", '[ "$1" = -n ] || exec "$@"')
    assert machine.run("run").returncode == 0
    assert machine.calls("sudo")[-1].endswith(" ripgrep")


@pytest.mark.parametrize("become", ["sudo sh", "su"])
def test_without_root_names_the_command(machine, become):
    machine.uninstall("rg")
    machine.add_manager("apt-get")
    machine.fake("id", "echo 1000")
    if become == "sudo sh":
        machine.fake("sudo", "exit 1")  # wants a password, and there is no terminal
    result = machine.run("run")
    assert result.returncode == 1
    assert f"{become} -c 'apt-get update && apt-get install -y ripgrep'" in result.stderr
    assert machine.calls("apt-get") == []


def test_another_flavour_of_libcurl_is_not_replaced(machine):
    machine.uninstall("pkg-config")
    machine.add_manager("apt-get")
    machine.fake("dpkg-query", '[ "$4" = libcurl4-openssl-dev ] || echo install ok installed')
    assert "Installing with apt: pkg-config\n" in machine.run("run").stderr


def test_mac_uses_homebrews_names_and_needs_no_bubblewrap(machine):
    machine.set_platform("Darwin", "arm64")
    (machine.bin / "bwrap").unlink()
    machine.uninstall("ninja")
    machine.fake("pkg-config", '[ "$2" != CLI11 ] || [ -e ~/bin/ninja ]')
    machine.add_manager("brew")
    assert machine.run("run").returncode == 0
    assert machine.calls("brew")[-1] == "install ninja cli11"


def test_without_a_package_manager_lists_what_is_needed(machine):
    machine.uninstall("rg")
    machine.fake("pkg-config", '[ "$2" != fmt ]')
    result = machine.run("run")
    assert result.returncode == 1
    assert result.stderr.endswith("packages: libfmt-dev ripgrep\n")


@pytest.mark.parametrize(
    ("release", "package"), [("bookworm", "libboost1.81-dev"), ("trixie", "libboost-dev")]
)
def test_an_old_boost_does_not_count(machine, release, package):
    machine.write("system/etc/os-release", f"VERSION_CODENAME={release}\n")
    machine.write("system/usr/include/boost/version.hpp", "#define BOOST_VERSION 107400\n")
    machine.fake("apt-get", "echo '#define BOOST_VERSION 108300' >~/system/usr/include/boost/version.hpp")
    assert machine.run("run").returncode == 0
    assert machine.calls("apt-get")[-1].endswith(f"--no-install-recommends {package}")
