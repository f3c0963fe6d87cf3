import pytest

SOURCE = "/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/"

# Stands in for Python, its venv, and a converter that copies the weights.
FAKE_PYTHON = """case "$1 $2" in
  '-m venv') mkdir -p "$4/bin"; cp "$0" "$4/bin/python" ;;
  *convert_model.py*) cp "$6/model.safetensors" "$7"; exit "${CONVERTER_STATUS:-0}" ;;
esac"""


@pytest.fixture
def model(machine, files):
    machine.fake("python3", FAKE_PYTHON)
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        files.files[SOURCE + name] = b"0123456789"
    return machine.cache / "models/SmolLM2-135M-Instruct-Q8_0.gguf"


def provision(machine):
    return machine.run("scripts/provision", "tiny-model")


def test_converts_once_and_deletes_the_downloads(machine, files, model):
    assert provision(machine).stdout == f"{model}\n"
    again = provision(machine)
    assert (again.stdout, again.stderr) == (f"{model}\n", "")
    assert len(files.requests) == 4
    assert [path for path in machine.cache.rglob("*") if path.is_file() and path.stat().st_size] == [model]


def test_download_resumes(machine, files, model):
    files.cut_once.add(SOURCE + "model.safetensors")
    assert provision(machine).returncode == 1
    assert provision(machine).returncode == 0
    assert files.requests[4:] == [(SOURCE + "model.safetensors", "bytes=5-")]
    assert model.read_bytes() == b"0123456789"


@pytest.mark.parametrize(("status", "requests"), [(1, 4), (3, 8)])
def test_failed_conversion_leaves_no_model_and_refetches_only_bad_files(
    machine, files, model, status, requests
):
    machine.env["CONVERTER_STATUS"] = str(status)
    assert provision(machine).returncode == 1
    assert not model.exists()
    del machine.env["CONVERTER_STATUS"]
    assert provision(machine).returncode == 0
    assert len(files.requests) == requests


def test_refusal_names_the_address_and_the_remedy(machine, files, model):
    result = machine.run("scripts/provision", "fallback-model")
    assert (result.returncode, result.stdout) == (1, "")
    assert f"{files.url}/HuggingFaceTB/SmolLM2-1.7B-Instruct/" in result.stderr
    assert "HF_ENDPOINT" in result.stderr


def test_honours_xdg_cache_home(machine, model):
    machine.env["XDG_CACHE_HOME"] = str(machine.home / "elsewhere")
    assert provision(machine).stdout == f"{machine.home}/elsewhere/local-automata/models/{model.name}\n"


def test_the_vision_model_comes_with_its_projector(machine, files, model):
    machine.fake("python3", FAKE_PYTHON.replace("; exit", '; touch "$9"; exit'))
    source = SOURCE.replace("SmolLM2-135M", "SmolVLM-256M")
    files.files = {path.replace(SOURCE, source): content for path, content in files.files.items()}
    files.files[source + "preprocessor_config.json"] = b"{}"
    result = machine.run("scripts/provision", "vision-model")
    assert result.stdout == f"{model.parent}/SmolVLM-256M-Instruct-Q8_0.gguf\n"
    assert (model.parent / "mmproj-SmolVLM-256M-Instruct-F16.gguf").exists()


def test_the_small_model_comes_in_shards(machine, files, model):
    machine.fake(
        "python3", FAKE_PYTHON.replace('cp "$6/model.safetensors"', 'cat "$6"/model-*.safetensors >')
    )
    source = SOURCE.replace("SmolLM2-135M-Instruct", "SmolLM3-3B")
    names = (
        "config.json tokenizer.json tokenizer_config.json model.safetensors.index.json chat_template.jinja"
    )
    files.files = {source + name: b"{}" for name in names.split()}
    files.files |= {f"{source}model-0000{part}-of-00002.safetensors": b"%d" % part for part in (1, 2)}
    result = machine.run("scripts/provision", "small-model")
    assert result.stdout == f"{model.parent}/SmolLM3-3B-Q4_0.gguf\n"
    assert (model.parent / "SmolLM3-3B-Q4_0.gguf").read_bytes() == b"12"
    assert {path for path, _ in files.requests} == set(files.files)


def test_weights_appear_only_when_whole(machine, files, model):
    directory = model.parent / "SmolLM2-135M-Instruct"
    files.cut_once.add(SOURCE + "model.safetensors")
    assert machine.run("scripts/provision", "tiny-weights").returncode == 1
    assert not directory.exists()
    assert machine.run("scripts/provision", "tiny-weights").stdout == f"{directory}\n"
    assert (directory / "model.safetensors").read_bytes() == b"0123456789"
