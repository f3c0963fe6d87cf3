"""Converts SmolLM2, SmolLM3 or SmolVLM from bf16 safetensors to GGUF, a tensor at a time, without PyTorch."""

import argparse
import json
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from numpy.typing import NDArray

EXIT_BAD_SOURCE = 3  # tells the caller to download afresh
ROWS_AT_ONCE = 1024  # bounds the float32 copy
FILE_TYPES = {"Q4_0": gguf.LlamaFileType.MOSTLY_Q4_0, "Q8_0": gguf.LlamaFileType.MOSTLY_Q8_0}
# By config.json's model_type, llama.cpp's names for the architecture and for the pre-tokenizer.
FAMILIES = {"llama": ("llama", "smollm"), "smollm3": ("smollm3", "smaug-bpe")}


@dataclass(frozen=True)
class Tensor:
    """Where a tensor lies in a safetensors file, under its GGUF name."""

    name: str
    shape: tuple[int, ...]
    file: Path
    offset: int

    def read(self) -> NDArray[np.uint16]:
        return np.fromfile(self.file, "<u2", math.prod(self.shape), offset=self.offset).reshape(self.shape)

    def kind(self, weights: Kind) -> Kind:
        if len(self.shape) == 1:
            return Kind.F32
        # The embeddings double as the output layer, where four bits cost the most quality.
        return weights if self.name.startswith("blk.") else Kind.Q8_0


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_header(path: Path) -> dict[str, Any]:
    """The tensors of a safetensors file, each with its `offset` from the file's start."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = 8 + int.from_bytes(file.read(8), "little")
        if start > size:
            raise ValueError(f"{path.name} is not a safetensors file")
        header: dict[str, Any] = json.loads(file.read(start - 8))
    header.pop("__metadata__", None)
    for entry in header.values():
        begin, end = entry["data_offsets"]
        if start + end > size:
            raise ValueError(f"{path.name} is cut short")
        entry["offset"] = start + begin
    return header


def weight_files(source: Path) -> list[Path]:
    index = source / "model.safetensors.index.json"
    if not index.exists():
        return [source / "model.safetensors"]
    return [source / name for name in sorted(set(read_json(index)["weight_map"].values()))]


def list_tensors(source: Path, layers: int, of_projector: bool = False) -> list[Tensor]:
    """Those of the language model, or else of the part that sees."""
    names = gguf.get_tensor_name_map(
        gguf.MODEL_ARCH.MMPROJ if of_projector else gguf.MODEL_ARCH.LLAMA, layers
    )
    tensors = []
    entries = [(file, *item) for file in weight_files(source) for item in read_header(file).items()]
    for file, key, entry in entries:
        if key.startswith(("model.vision_model.", "model.connector.")) != of_projector:
            continue
        name = names.get_name(key.replace(".text_model.", "."), try_suffixes=(".weight", ".bias"))
        if name is None or entry["dtype"] != "BF16":
            raise ValueError(f"{key} is not a bf16 tensor of a Llama model")
        tensors.append(Tensor(name, tuple(entry["shape"]), file, entry["offset"]))
    return tensors


def add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    head_size = config["hidden_size"] // config["num_attention_heads"]
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_vocab_size(config["vocab_size"])


def add_tokenizer(writer: gguf.GGUFWriter, source: Path, pre_tokenizer: str) -> None:
    tokenizer = read_json(source / "tokenizer.json")
    settings = read_json(source / "tokenizer_config.json")
    added = tokenizer["added_tokens"]
    ids: dict[str, int] = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    # A user-defined token, such as <think>, is never split and, unlike a control token, is shown.
    types = {
        t["content"]: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for t in added
    }
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_pad_token_id(ids[settings["pad_token"]])
    if settings.get("bos_token"):
        writer.add_bos_token_id(ids[settings["bos_token"]])
    if settings.get("unk_token"):
        writer.add_unk_token_id(ids[settings["unk_token"]])
    writer.add_add_bos_token(False)
    writer.add_add_space_prefix(False)
    template = source / "chat_template.jinja"
    writer.add_chat_template(template.read_text("utf-8") if template.exists() else settings["chat_template"])


def interleave(rows: NDArray[np.uint16], heads: int) -> NDArray[np.uint16]:
    """Transformers rotates a head's two halves against each other; llama.cpp rotates neighbouring rows."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def widen(bf16: NDArray[np.uint16]) -> NDArray[np.float32]:
    return (bf16.astype(np.uint32) << 16).view(np.float32)


def encode(tensor: Tensor, kind: Kind, config: dict[str, Any]) -> NDArray[Any]:
    bf16 = tensor.read()
    if kind == Kind.F32:
        return widen(bf16)
    if tensor.name.endswith("attn_q.weight"):
        bf16 = interleave(bf16, config["num_attention_heads"])
    elif tensor.name.endswith("attn_k.weight"):
        bf16 = interleave(bf16, config["num_key_value_heads"])
    packed = np.empty(gguf.quant_shape_to_byte_shape(tensor.shape, kind), np.uint8)
    for row in range(0, len(bf16), ROWS_AT_ONCE):
        packed[row : row + ROWS_AT_ONCE] = gguf.quantize(widen(bf16[row : row + ROWS_AT_ONCE]), kind)
    return packed


def convert(source: Path, target: Path, name: str, quantization: str) -> None:
    weights = Kind[quantization]
    config = read_json(source / "config.json")
    config = config.get("text_config", config)
    architecture, pre_tokenizer = FAMILIES[config.get("model_type", "llama")]
    tensors = list_tensors(source, config["num_hidden_layers"])

    writer = gguf.GGUFWriter(target, architecture)
    writer.add_name(name)
    writer.add_file_type(FILE_TYPES[quantization])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    add_architecture(writer, config)
    add_tokenizer(writer, source, pre_tokenizer)
    for tensor in tensors:
        kind = tensor.kind(weights)
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind))
        writer.add_tensor_info(tensor.name, tensor.shape, np.dtype(np.float32), size, raw_dtype=kind)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for done, tensor in enumerate(tensors, 1):
        writer.write_tensor_data(encode(tensor, tensor.kind(weights), config))
        if sys.stderr.isatty():
            print(
                f"\r{done}/{len(tensors)} tensors", end="" if done < len(tensors) else "\n", file=sys.stderr
            )
    writer.close()


def convert_projector(source: Path, target: Path, name: str) -> None:
    config = read_json(source / "config.json")
    vision = config["vision_config"]
    preprocessor = read_json(source / "preprocessor_config.json")

    writer = gguf.GGUFWriter(target, "clip")
    writer.add_name(name)
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_size(vision["image_size"])
    # One tile an image. The model's own setting makes seventeen, which take minutes on a CPU.
    writer.add_vision_preproc_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean(preprocessor["image_mean"])
    writer.add_vision_image_std(preprocessor["image_std"])
    for tensor in list_tensors(source, vision["num_hidden_layers"], of_projector=True):
        values = widen(tensor.read())
        keeps_32_bits = len(tensor.shape) == 1 or "_embd." in tensor.name
        writer.add_tensor(tensor.name, values if keeps_32_bits else values.astype(np.float16))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def status_of(conversion: Callable[[], None], source: Path) -> int:
    try:
        conversion()
    except (KeyError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        print(f"{source} does not hold a whole model: {cause}", file=sys.stderr)
        return EXIT_BAD_SOURCE
    except OSError as error:
        print(f"Cannot convert {source}: {error}", file=sys.stderr)
        return 1
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name", required=True, help="the name that the model reports")
    parser.add_argument("--quantization", required=True, choices=FILE_TYPES)
    parser.add_argument("source", type=Path, help="a directory with the files of the model's repository")
    parser.add_argument("target", type=Path, help="the GGUF file to write")
    parser.add_argument("--projector", type=Path, help="the file for a vision model's projector")
    args = parser.parse_args()

    def convert_all() -> None:
        convert(args.source, args.target, args.name, args.quantization)
        if args.projector:
            convert_projector(args.source, args.projector, args.name)

    return status_of(convert_all, args.source)


if __name__ == "__main__":
    sys.exit(main())
