import io
import tarfile

import pytest

READY_MODEL = "/ggerganov/whisper.cpp/resolve/main/ggml-{}.bin"
VOICE = "/rhasspy/piper-voices/resolve/main/en/en_GB/cori/high/en_GB-cori-high.onnx"

# Stands in for Python, its venv, and a converter.
FAKE_PYTHON = """case "$1 $2" in
  '-m venv') mkdir -p "$4/bin"; cp "$0" "$4/bin/python" ;;
  scripts/convert*) for target; do :; done; echo converted >"$target" ;;
esac"""


@pytest.fixture(autouse=True)
def python(machine):
    machine.fake("python3", FAKE_PYTHON)


def provision(machine, *what):
    return machine.run("scripts/provision", *what)


def test_a_mac_takes_homebrews_whisper(machine):
    machine.set_platform("Darwin", "arm64")
    machine.fake("whisper-server")
    machine.uninstall("whisper-server")
    machine.add_manager("brew")
    assert provision(machine, "whisper").stdout == f"{machine.bin}/whisper-server\n"
    assert machine.calls("brew") == ["install whisper-cpp"]


def test_another_linux_builds_it_once(machine, files):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        tar.addfile(tarfile.TarInfo("whisper.cpp/CMakeLists.txt"))
    files.files["/source.tar.gz"] = archive.getvalue()
    machine.env["LOCAL_AUTOMATA_WHISPER_SOURCE"] = files.url + "/source.tar.gz"
    machine.fake(
        "cmake", '[ "$1" = --build ] || exit 0; mkdir -p "$2/bin"; cp ~/bin/rg "$2/bin/whisper-server"'
    )
    for _ in range(2):
        assert provision(machine, "whisper").stdout == f"{machine.cache}/whisper/bin/whisper-server\n"
    assert len(files.requests) == 1


def test_the_ready_model_is_taken_unless_it_is_no_model(machine, files):
    files.files[READY_MODEL.format("small")] = b"<html>Sign in"
    assert "unusable" in provision(machine, "whisper-model", "small").stderr
    files.files[READY_MODEL.format("small")] = b"lmgg and weights"
    assert provision(machine, "whisper-model", "small").stdout == f"{machine.cache}/models/ggml-small.bin\n"


def test_where_the_hub_refuses_it_the_original_is_converted(machine, files):
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        files.files[f"/openai/whisper-large-v3-turbo/resolve/main/{name}"] = b"{}"
    model = machine.cache / "models/ggml-large-v3-turbo-q5_0.bin"
    assert provision(machine, "whisper-model", "large-v3-turbo-q5_0").stdout == f"{model}\n"
    assert model.read_text() == "converted\n"


def test_a_voice_comes_with_its_settings(machine, files):
    files.files |= {VOICE: b"weights", VOICE + ".json": b"{}"}
    assert (
        provision(machine, "voice", "en_GB-cori-high").stdout
        == f"{machine.cache}/models/en_GB-cori-high.onnx\n"
    )
    assert (machine.cache / "models/en_GB-cori-high.onnx.json").exists()


@pytest.mark.parametrize("what", ["voice", "whisper-model"])
def test_a_name_cannot_be_a_path(machine, files, what):
    assert "There is no" in provision(machine, what, "small/../../x").stderr
    assert not files.requests


def test_piper_is_installed_once_and_imports_nothing_from_the_current_directory(machine):
    for _ in range(2):
        assert provision(machine, "piper-ja").stdout == f"{machine.cache}/piper-ja/bin/piper-server\n"
    assert len([call for call in machine.calls("python3") if call.startswith("-m pip")]) == 1
    machine.run(machine.cache / "piper-ja/bin/open-jtalk-server", "--port", "1")
    assert machine.calls("python3")[-1] == f"-I {machine.cache}/piper-ja/open_jtalk_server.py --port 1"
