"""Converts a BERT sentence model with XLM-R's tokenizer from safetensors to GGUF, without PyTorch."""

import argparse
import base64
import math
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from convert_model import read_header, read_json, status_of

UNUSED_TENSORS = ("embeddings.position_ids", "pooler.")


def add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any], size: int) -> None:
    """`size` is the number of rows that the weights have, which is more than the tokens."""
    pieces = tokenizer["model"]["vocab"]
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    spare = range(len(pieces), size)
    kinds = [gguf.TokenType.CONTROL if text in special else gguf.TokenType.NORMAL for text, _ in pieces]
    kinds[special["<unk>"]] = gguf.TokenType.UNKNOWN
    writer.add_tokenizer_model("t5")  # llama.cpp's name for a unigram tokenizer
    writer.add_tokenizer_pre("default")
    writer.add_token_list([text for text, _ in pieces] + [f"[PAD{row}]" for row in spare])
    writer.add_token_scores([float(score) for _, score in pieces] + [0.0 for _ in spare])
    writer.add_token_types(kinds + [gguf.TokenType.UNUSED for _ in spare])
    writer.add_precompiled_charsmap(base64.b64decode(tokenizer["normalizer"]["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(special["<s>"])
    writer.add_eos_token_id(special["</s>"])
    writer.add_sep_token_id(special["</s>"])
    writer.add_unk_token_id(special["<unk>"])
    writer.add_pad_token_id(special["<pad>"])
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def add_tensors(writer: gguf.GGUFWriter, path: Path, layers: int) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, layers)
    for key, entry in read_header(path).items():
        if key.startswith(UNUSED_TENSORS):
            continue
        name = names.get_name(key, try_suffixes=(".weight", ".bias"))
        if name is None or entry["dtype"] != "F32":
            raise ValueError(f"{key} is not a float32 tensor of a BERT model")
        shape = entry["shape"]
        values = np.fromfile(path, "<f4", math.prod(shape), offset=entry["offset"]).reshape(shape)
        keeps_32_bits = len(shape) == 1 or name.startswith(("position_embd.", "token_types."))
        writer.add_tensor(name, values if keeps_32_bits else values.astype(np.float16))


def convert(source: Path, target: Path, name: str) -> None:
    config = read_json(source / "config.json")
    writer = gguf.GGUFWriter(target, "bert")
    writer.add_name(name)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    add_architecture(writer, config)
    add_tokenizer(writer, read_json(source / "tokenizer.json"), config["vocab_size"])
    add_tensors(writer, source / "model.safetensors", config["num_hidden_layers"])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name", required=True, help="the name that the model reports")
    parser.add_argument("--quantization", required=True, choices=["F16"])
    parser.add_argument("source", type=Path, help="a directory with the files of the model's repository")
    parser.add_argument("target", type=Path, help="the GGUF file to write")
    args = parser.parse_args()
    return status_of(lambda: convert(args.source, args.target, args.name), args.source)


if __name__ == "__main__":
    sys.exit(main())
