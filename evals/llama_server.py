"""A real, tiny model behind llama.cpp's server. It shows that the protocol works, and nothing about quality.

Import the fixture `small_model`, or run `python -m evals.llama_server` to keep a server up by hand.
It needs `llama-server` on PATH and the `test` extra. The first use downloads 270 MB from huggingface.co.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest

from posr_dspy.lm.settings import ModelSettings

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
CONTEXT = 8192
STARTUP_SECONDS = 120


@pytest.fixture(scope="session")
def small_model():
    """The ModelSettings of a running server."""
    if not (shutil.which("llama-server") and find_spec("gguf")):
        pytest.skip("needs llama-server on PATH and the test extra")
    with serve() as url:
        yield ModelSettings(
            name="openai/smol",
            api_base=url,
            price=(0, 0),
            context_tokens=CONTEXT,
            reply_tokens=200,
            cache=False,
        )


@contextmanager
def serve(context=CONTEXT):
    """Yield the server's address, once it is ready."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = ["llama-server", "--model", model_file(), "--alias", "smol", "--ctx-size", str(context)]
    # More threads than free cores make it far slower.
    command += ["--host", "127.0.0.1", "--port", str(port), "--parallel", "1", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            _wait_for(server, f"http://127.0.0.1:{port}/health")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _wait_for(server, health):
    deadline = time.monotonic() + STARTUP_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), build_opener(ProxyHandler({})).open(health, timeout=5):
            return
        time.sleep(0.1)
    raise RuntimeError(f"llama-server did not start. To see why, run: {' '.join(map(str, server.args))}")


def model_file():
    from huggingface_hub import cached_assets_path, hf_hub_download

    path = cached_assets_path("posr-dspy") / "smollm2-135m-q8.gguf"
    if not path.exists():
        (folder,) = {Path(hf_hub_download(REPOSITORY, name)).parent for name in FILES}
        draft = path.with_suffix(f".{os.getpid()}")
        _convert(folder, draft)
        draft.replace(path)
    return path


def _convert(folder, path):
    """Packaged builds of llama.cpp come without its converter."""
    import gguf

    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(path, "llama")
    for add, setting in [
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
    ]:
        add(config[setting])
    _add_vocabulary(writer, folder)
    _add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer, folder):
    import gguf

    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_id)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[number] for number in range(len(by_id))])
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _add_weights(writer, folder, config):
    import gguf
    import safetensors

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    stored, packed = gguf.GGMLQuantizationType.BF16, gguf.GGMLQuantizationType.Q8_0
    for name, tensor in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        weights = gguf.dequantize(np.frombuffer(tensor["data"], np.uint8), stored).reshape(tensor["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # Rotary embeddings pair a head's two halves in this file, and neighbouring rows in llama.cpp.
            rows = np.arange(len(weights)).reshape(-1, 2, head_size // 2)
            weights = weights[rows.transpose(0, 2, 1).ravel()]
        new_name = f"{names.get_name(name.removesuffix('.weight'))}.weight"
        if weights.ndim == 1:
            writer.add_tensor(new_name, weights)
        else:
            writer.add_tensor(new_name, gguf.quantize(weights, packed), raw_dtype=packed)


if __name__ == "__main__":
    with serve() as address:
        input(f"--lm openai/smol --api-base {address} --context-tokens {CONTEXT}\nPress Enter to stop.")
