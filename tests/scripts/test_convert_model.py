import json
import subprocess
import sys

import gguf
import numpy as np
import pytest

from fake_machine import CHECKOUT

SHAPES = {
    "model.embed_tokens.weight": (4, 32),
    "model.norm.weight": (32,),
    "model.layers.0.self_attn.q_proj.weight": (8, 32),
    "model.layers.0.self_attn.k_proj.weight": (8, 32),
    "model.layers.0.mlp.up_proj.weight": (1030, 32),  # more rows than are converted at once
}


def write_weights(path, names):
    """Every value is its row's number, modulo what bf16 holds exactly."""
    header, data = {"__metadata__": {}}, b""
    for name in names:
        shape = SHAPES[name]
        values = (np.indices(shape)[0] % 100).astype(np.float32)
        raw = (values.view(np.uint32) >> 16).astype("<u2").tobytes()
        header[name] = {"dtype": "BF16", "shape": shape, "data_offsets": [len(data), len(data) + len(raw)]}
        data += raw
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


@pytest.fixture
def source(tmp_path):
    write_weights(tmp_path / "model.safetensors", SHAPES)
    documents = {
        "config": {
            "hidden_size": 32,
            "intermediate_size": 1030,
            "max_position_embeddings": 64,
            "num_attention_heads": 2,
            "num_hidden_layers": 1,
            "num_key_value_heads": 1,
            "rms_norm_eps": 1e-5,
            "rope_theta": 1000,
            "vocab_size": 4,
        },
        "tokenizer": {
            "added_tokens": [{"id": 0, "content": "<end>", "special": True}],
            "model": {"vocab": {"ab": 3, "a": 1, "b": 2}, "merges": [["a", "b"]]},
        },
        "tokenizer_config": {f"{role}_token": "<end>" for role in ("bos", "eos", "unk", "pad")}
        | {"chat_template": "{{ messages }}"},
    }
    for name, document in documents.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(document))
    return tmp_path


def convert(source):
    script = CHECKOUT / "scripts/convert_model.py"
    command = [sys.executable, script, "--name=Test", "--quantization=Q4_0", source, source / "out.gguf"]
    return subprocess.run(command, capture_output=True, text=True)


def converted(source):
    result = convert(source)
    assert result.returncode == 0, result.stderr
    return gguf.GGUFReader(source / "out.gguf")


def test_tensors_are_quantized_and_attention_rows_interleaved(source):
    found = {}
    for tensor in converted(source).tensors:
        values = gguf.dequantize(tensor.data, tensor.tensor_type)
        rows = values.reshape(len(values), -1)[:, 0].round().tolist()
        found[tensor.name] = (tensor.tensor_type.name, rows)
    assert found == {
        "token_embd.weight": ("Q8_0", [0, 1, 2, 3]),
        "output_norm.weight": ("F32", list(range(32))),
        "blk.0.attn_q.weight": ("Q4_0", [0, 2, 1, 3, 4, 6, 5, 7]),
        "blk.0.attn_k.weight": ("Q4_0", [0, 4, 1, 5, 2, 6, 3, 7]),
        "blk.0.ffn_up.weight": ("Q4_0", [row % 100 for row in range(1030)]),
    }


def test_vocabulary_is_in_order_with_its_control_tokens(source):
    fields = {name: field.contents() for name, field in converted(source).fields.items()}
    assert fields["tokenizer.ggml.tokens"] == ["<end>", "a", "b", "ab"]
    assert fields["tokenizer.ggml.token_type"] == [gguf.TokenType.CONTROL] + [gguf.TokenType.NORMAL] * 3
    assert fields["tokenizer.ggml.merges"] == ["a b"]
    assert fields["tokenizer.chat_template"] == "{{ messages }}"


def test_smollm3_comes_in_shards_with_its_template_apart(source):
    whole = {tensor.name: tensor.data.tobytes() for tensor in converted(source).tensors}
    (source / "model.safetensors").unlink()
    shards = {name: f"part-{place % 2}.safetensors" for place, name in enumerate(SHAPES)}
    for shard in set(shards.values()):
        write_weights(source / shard, [name for name in SHAPES if shards[name] == shard])
    (source / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    (source / "chat_template.jinja").write_text("{# ── #}")
    settings = {"bos_token": None, "eos_token": "<end>", "pad_token": "<end>"}
    (source / "tokenizer_config.json").write_text(json.dumps(settings))
    think = {"id": 4, "content": "<think>", "special": False}
    for name, change in [
        ("config.json", lambda config: config.update(model_type="smollm3")),
        ("tokenizer.json", lambda tokenizer: tokenizer["added_tokens"].append(think)),
    ]:
        change(document := json.loads((source / name).read_text()))
        (source / name).write_text(json.dumps(document))

    model = converted(source)
    assert {tensor.name: tensor.data.tobytes() for tensor in model.tensors} == whole
    fields = {name: field.contents() for name, field in model.fields.items()}
    assert (fields["general.architecture"], fields["tokenizer.ggml.pre"]) == ("smollm3", "smaug-bpe")
    assert fields["tokenizer.ggml.token_type"][4] == gguf.TokenType.USER_DEFINED
    assert fields["tokenizer.chat_template"] == "{# ── #}"


@pytest.mark.parametrize(("keep", "cause"), [(-1, "cut short"), (20, "not a safetensors file")])
def test_damaged_weights_are_named(source, keep, cause):
    weights = source / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:keep])
    result = convert(source)
    assert result.returncode == 3
    assert cause in result.stderr
