"""Converts Whisper from safetensors to whisper.cpp's format, one tensor at a time and without PyTorch."""

import argparse
import math
import struct
import sys
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from convert_model import read_header, read_json, status_of

MAGIC = 0x67676D6C
SIZES = (
    "vocab_size",
    "max_source_positions",
    "d_model",
    "encoder_attention_heads",
    "encoder_layers",
    "max_target_positions",
    "d_model",
    "decoder_attention_heads",
    "decoder_layers",
    "num_mel_bins",
)
# From Transformers' names to OpenAI's, in this order.
RENAMES = {
    "model.": "",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
    "layers": "blocks",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "final_layer_norm": "mlp_ln",
    "_layer_norm": "_ln",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
}


def write_numbers(file: BinaryIO, *numbers: int) -> None:
    file.write(struct.pack(f"<{len(numbers)}i", *numbers))


def mel_filters(bands: int) -> NDArray[np.float32]:
    """Triangles of equal area up to 8 kHz, on Slaney's scale: linear to 15 mel at 1 kHz, then logarithmic."""
    step = math.log(6.4) / 27
    mels = np.linspace(0, 15 + math.log(8) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))[:, None]
    bins = np.linspace(0, 8000, 201)
    low, peak, high = edges[:-2], edges[1:-1], edges[2:]
    triangles = np.minimum((bins - low) / (peak - low), (high - bins) / (high - peak)).clip(min=0)
    return np.asarray(triangles * 2 / (high - low), "<f4")


def write_vocabulary(file: BinaryIO, ids: dict[str, int]) -> None:
    """Without the special tokens, which whisper.cpp makes itself."""
    # The tokenizer writes each byte that does not print as a character from U+0100 on.
    printing = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    bytes_of = dict(enumerate(sorted(set(range(0x100)) - set(printing)), start=0x100))
    write_numbers(file, len(ids))
    for token in sorted(ids, key=ids.__getitem__):
        raw = token.translate(bytes_of).encode("latin-1")
        write_numbers(file, len(raw))
        file.write(raw)


def write_tensor(file: BinaryIO, weights: Path, name: str, entry: dict[str, Any]) -> None:
    kind = {"F32": "<f4", "F16": "<f2"}[entry["dtype"]]
    values = np.fromfile(weights, kind, math.prod(entry["shape"]), offset=entry["offset"])
    for old, new in RENAMES.items():
        name = name.replace(old, new)
    is_half = len(entry["shape"]) > 1 and "positional" not in name
    shape = [*entry["shape"], 1] if name.endswith(("conv1.bias", "conv2.bias")) else entry["shape"]
    write_numbers(file, len(shape), len(name), is_half, *reversed(shape))
    file.write(name.encode())
    file.write(values.astype("<f2" if is_half else "<f4").tobytes())


def convert(source: Path, target: Path) -> None:
    config = read_json(source / "config.json")
    weights = source / "model.safetensors"
    filters = mel_filters(config["num_mel_bins"])
    with target.open("wb") as file:
        write_numbers(file, MAGIC, *(config[size] for size in SIZES), True, *filters.shape)
        file.write(filters.tobytes())
        write_vocabulary(file, read_json(source / "tokenizer.json")["model"]["vocab"])
        for name, entry in read_header(weights).items():
            if name != "proj_out.weight":  # the token embedding again
                write_tensor(file, weights, name, entry)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a directory with the model's files")
    parser.add_argument("target", type=Path)
    parser.add_argument("--name", help="as the other converters take; this format has no place for it")
    parser.add_argument("--quantization", choices=["F16"], default="F16")
    arguments = parser.parse_args()
    return status_of(lambda: convert(arguments.source, arguments.target), arguments.source)


if __name__ == "__main__":
    sys.exit(main())
