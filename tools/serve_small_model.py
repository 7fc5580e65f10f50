"""Serves SmolLM2-135M-Instruct on loopback with llama.cpp's OpenAI-compatible server, and prints its address.

pip install xllamacpp gguf huggingface_hub
python tools/serve_small_model.py FOLDER

The first run downloads 270 MB and keeps an 8-bit copy in FOLDER. The model is good enough for tests only.
"""

import json
import sys
import threading
from pathlib import Path

import gguf
import numpy as np
import xllamacpp
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SETTINGS = {
    "block_count": "num_hidden_layers",
    "context_length": "max_position_embeddings",
    "embedding_length": "hidden_size",
    "feed_forward_length": "intermediate_size",
    "head_count": "num_attention_heads",
    "head_count_kv": "num_key_value_heads",
    "layer_norm_rms_eps": "rms_norm_eps",
    "rope_freq_base": "rope_theta",
    "bos_token_id": "bos_token_id",
    "eos_token_id": "eos_token_id",
}


def read_json(name: str) -> dict:
    return json.loads(Path(hf_hub_download(MODEL, name)).read_bytes())


def add_tokenizer(out: gguf.GGUFWriter) -> None:
    tokenizer = read_json("tokenizer.json")
    numbers, special = tokenizer["model"]["vocab"], {each["content"] for each in tokenizer["added_tokens"]}
    tokens = sorted(numbers, key=numbers.get)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    out.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]])
    out.add_add_bos_token(False)
    out.add_chat_template(read_json("tokenizer_config.json")["chat_template"])


def add_weights(out: gguf.GGUFWriter, config: dict) -> None:
    file = np.memmap(hf_hub_download(MODEL, "model.safetensors"), np.uint8, "r")
    header_end = 8 + int.from_bytes(file[:8], "little")
    tensors = json.loads(bytes(file[8:header_end]))
    tensors.pop("__metadata__", None)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in tensors.items():
        bfloats = np.array(file[header_end:][slice(*tensor["data_offsets"])].view("<u2"), np.uint32)
        weight = (bfloats << 16).view(np.float32).reshape(tensor["shape"])
        if heads := rotated.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs, where the checkpoint rotates the two halves of a head.
            weight = weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if weight.ndim == 2 else "F32"]
        out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), gguf.quantize(weight, kind), raw_dtype=kind)


def convert(path: Path) -> None:
    config, out = read_json("config.json"), gguf.GGUFWriter(partial := path.with_suffix(".part"), "llama")
    for setting, key in SETTINGS.items():
        getattr(out, f"add_{setting}")(config[key])
    add_tokenizer(out)
    add_weights(out, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    partial.rename(path)


if __name__ == "__main__":
    if not (model := Path(sys.argv[1]) / "smollm2-135m-q8.gguf").exists():
        convert(model)
    settings = xllamacpp.CommonParams()
    settings.model.path, settings.n_ctx, settings.n_parallel = str(model), 2048, 1
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = 1
    settings.hostnames = ["127.0.0.1"]
    server = xllamacpp.Server(settings)
    print(f"{server.listening_address}/v1", flush=True)
    threading.Event().wait()
