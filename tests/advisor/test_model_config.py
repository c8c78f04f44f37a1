import io
import json

import pytest
from django.core.exceptions import ValidationError

from planner.advisor.model_config import MAX_CONFIG_BYTES, read_model_config
from tests.engine.workloads.shapes import MODELS

_KEYS = (
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "num_key_value_heads",
    "intermediate_size",
    "vocab_size",
)


def config(family, *sizes, **more):
    sized = dict(zip(_KEYS, sizes, strict=False))
    return {"model_type": family, "max_position_embeddings": 131072, **sized, **more}


LLAMA = config("llama", 4096, 32, 32, 8, 14336, 128256)
CONFIGS = {
    "llama-3.1-8b": LLAMA,
    "qwen3-32b": config("qwen3", 5120, 64, 64, 8, 25600, 151936, head_dim=128),
    "mixtral-8x7b": config(
        "mixtral", 4096, 32, 32, 8, 14336, 32000, num_local_experts=8, num_experts_per_tok=2
    ),
    "qwen3-30b-a3b": config("qwen3_moe", 2048, 48, 32, 4, 6144, 151936, head_dim=128)
    | {"num_experts": 128, "num_experts_per_tok": 8, "moe_intermediate_size": 768},
    "gemma-3-27b": {"text_config": config("gemma3_text", 5376, 62, 32, 16, 21504, head_dim=128)},
    "gpt-oss-20b": config("gpt_oss", 2880, 24, 64, 8, 2880, 201088, head_dim=64)
    | {"num_local_experts": 32, "num_experts_per_tok": 4}
    | {"quantization_config": {"quant_method": "mxfp4"}},
    "deepseek-v3": config("deepseek_v3", 7168, 61, 128, 128, 18432, 129280)
    | {"n_routed_experts": 256, "n_shared_experts": 1, "num_experts_per_tok": 8}
    | {"moe_intermediate_size": 2048, "first_k_dense_replace": 3}
    | {"kv_lora_rank": 512, "q_lora_rank": 1536, "v_head_dim": 128}
    | {"qk_rope_head_dim": 64, "qk_nope_head_dim": 128}
    | {"quantization_config": {"quant_method": "fp8"}},
}


def read(content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return read_model_config(io.BytesIO(data), "config.json")


@pytest.mark.parametrize("slug", CONFIGS)
def test_the_count_matches_the_published_model(slug):
    shape, published = read(CONFIGS[slug]), MODELS[slug]
    assert shape["total_params"] == pytest.approx(published.total_params, rel=0.0005)
    for name in ("kv_heads", "head_dim", "latent_cache_size", "active_experts", "native_precision"):
        assert shape.get(name) == getattr(published, name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    text = json.dumps(LLAMA, indent=2).replace("\n", "\r\n")
    assert read(text.encode(encoding)) == read(LLAMA)


def test_yarn_extends_the_context():
    rope = {"type": "yarn", "factor": 4.0, "original_max_position_embeddings": 32768}
    shape = read(LLAMA | {"max_position_embeddings": 32768, "rope_scaling": rope})
    assert (shape["max_context"], shape["max_context_with_yarn"]) == (32768, 131072)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1, column 1"),
        (b'{\n"hidden_size": 4096,\n', "line 3"),
        (b"\x89PNG\r\n\x1a\n", "not text"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * (MAX_CONFIG_BYTES + 1), "over 1 MB"),
        ([1], "JSON object"),
        ({"do_sample": True}, "“hidden_size” is missing"),
        (LLAMA | {"vocab_size": "many"}, "“vocab_size” must be a whole number"),
        (LLAMA | {"num_attention_heads": 0}, "“num_attention_heads” must be"),
        (LLAMA | {"hidden_size": float("nan")}, "“hidden_size” must be"),
        (LLAMA | {"num_hidden_layers": True}, "“num_hidden_layers” must be"),
        (LLAMA | {"num_hidden_layers": 90_000}, "layers: Ensure"),
        (LLAMA | {"is_encoder_decoder": True}, "cannot size"),
        (LLAMA | {"mamba_d_state": 16}, "“mamba_d_state” marks"),
        (LLAMA | {"moe_num_experts": 64}, "“moe_num_experts” marks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_with_the_cause(content, cause):
    with pytest.raises(ValidationError) as refusal:
        read(content)
    assert refusal.value.messages[0].startswith("config.json: ")
    assert cause in refusal.value.messages[0]
