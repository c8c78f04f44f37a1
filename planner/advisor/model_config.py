"""Reads a model's shape from a Hugging Face `config.json`, counting its parameters."""

import json
from collections.abc import Mapping
from typing import Any, BinaryIO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.reference.forms import ShapeForm, validated
from planner.common.schema import errors_at

MAX_CONFIG_BYTES = 1024 * 1024
_LARGEST = 10**9

# Transformers leaves a key out of the file when it has the family's default.
_GEMMA = {"tie_word_embeddings": True, "head_dim": 256}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "gemma": _GEMMA,
    "gemma2": _GEMMA,
    "gemma3_text": _GEMMA | {"vocab_size": 262_208, "max_position_embeddings": 131_072},
    "cohere": {"tie_word_embeddings": True},
    "starcoder2": {"tie_word_embeddings": True},
}
_UNGATED = ("phi", "gpt_neox", "starcoder2")
_EXPERT_COUNTS = ("num_local_experts", "num_experts", "n_routed_experts")
_OTHER_DESIGNS = ("mamba", "ssm_", "linear_", "hybrid_", "state_size", "block_configs")


class _Config(dict[str, Any]):
    def size(self, *keys: str, default: int | None = None) -> int:
        """The first of `keys` that is given. A zero counts only where there is a default."""
        for key in keys:
            value = self.get(key)
            if value is None:
                continue
            whole = type(value) in (int, float) and 0 <= value <= _LARGEST and value == int(value)
            if not whole or (not value and default is None):
                raise ValidationError(
                    _("“%(key)s” must be a whole number from 1 to %(most)s, not %(value)s.")
                    % {"key": key, "most": f"{_LARGEST:,}", "value": ascii(value)[:40]}
                )
            return int(value) or default or 0
        if default is None:
            raise ValidationError(
                _("“%s” is missing. Is this the config.json of a language model?") % keys[0]
            )
        return default


def read_model_config(file: BinaryIO, source: str) -> dict[str, Any]:
    """The shape as a build file's `workload.model` holds it."""
    with errors_at(source):
        whole = _parse(file.read(MAX_CONFIG_BYTES + 1))
        text = whole["text_config"] if isinstance(whole.get("text_config"), dict) else whole
        family = str(text.get("model_type") or "")
        config = _Config(_DEFAULTS.get(family, {}) | text)
        _refuse_other_designs(config)
        shape = _shape(config, family)
    shape |= {"name": _name(whole, family, shape), "native_precision": _precision(whole, shape)}
    shape = {key: value for key, value in shape.items() if value}
    validated(ShapeForm, shape, source)
    return shape


def _parse(data: bytes) -> dict[str, Any]:
    try:
        if len(data) > MAX_CONFIG_BYTES:
            cause = _("the file is over 1 MB. A config.json is a few kilobytes.")
        elif isinstance(parsed := json.loads(data), dict):
            return parsed
        else:
            cause = _("expected a JSON object, with keys such as “hidden_size”.")
    except json.JSONDecodeError as error:
        cause = _("not valid JSON at line %(line)d, column %(column)d: %(cause)s.") % {
            "line": error.lineno,
            "column": error.colno,
            "cause": error.msg,
        }
    except UnicodeDecodeError:
        cause = _("not text in UTF-8. Download the raw config.json again.")
    except (RecursionError, ValueError):
        cause = _("nested too deeply, or holds a number that is too long.")
    raise ValidationError(cause)


def _refuse_other_designs(config: _Config) -> None:
    given = [key for key, value in config.items() if value]
    odd = [key for key in given if key.startswith(_OTHER_DESIGNS) or key == "is_encoder_decoder"]
    if not any(key in config for key in _EXPERT_COUNTS):
        odd += [key for key in given if "expert" in key or "moe" in key]
    if odd:
        raise ValidationError(
            _("“%s” marks a design that Rigplan cannot size. Give an amount of VRAM instead.")
            % odd[0][:60]
        )


def _shape(config: _Config, family: str) -> dict[str, Any]:
    hidden, layers = config.size("hidden_size"), config.size("num_hidden_layers")
    heads, vocabulary = config.size("num_attention_heads"), config.size("vocab_size")
    shape = {
        "hidden_size": hidden,
        "layers": layers,
        "attention_heads": heads,
        "kv_heads": config.size("num_key_value_heads", default=heads),
        "head_dim": config.size("head_dim", default=hidden // heads),
        "vocab_size": vocabulary,
        "max_context": config.size("max_position_embeddings"),
    }
    tied = config.get("tie_word_embeddings") is True
    embeddings = vocabulary * hidden * (1 if tied else 2)
    attention = _attention(config, shape)
    feed_forward, idle = _feed_forward(config, family, shape)
    total = embeddings + layers * (attention + 2 * hidden) + feed_forward + hidden
    counts = {"total_params": total, "active_params": total - idle, "embedding_params": embeddings}
    return shape | counts | _windows(config, shape)


def _attention(config: _Config, shape: dict[str, int]) -> int:
    """One layer's parameters. Latent attention also changes `shape`."""
    hidden, heads = shape["hidden_size"], shape["attention_heads"]
    latent = config.size("kv_lora_rank", default=0)
    if not latent:
        return 2 * hidden * (heads + shape["kv_heads"]) * shape["head_dim"]
    rotary, plain = config.size("qk_rope_head_dim"), config.size("qk_nope_head_dim")
    value, query_rank = config.size("v_head_dim"), config.size("q_lora_rank", default=0)
    shape.update(latent_cache_size=latent + rotary, head_dim=rotary + plain)
    queries = heads * (rotary + plain)
    query = query_rank * (hidden + queries) if query_rank else hidden * queries
    keys_and_values = hidden * (latent + rotary) + latent * heads * (plain + value)
    return query + keys_and_values + heads * value * hidden


def _feed_forward(config: _Config, family: str, shape: dict[str, int]) -> tuple[int, int]:
    """All layers' parameters, and those that a token does not use. Adds the widths to `shape`."""
    hidden, layers = shape["hidden_size"], shape["layers"]
    per_width = (2 if family in _UNGATED else 3) * hidden
    experts = config.size(*_EXPERT_COUNTS, default=0)
    if experts <= 1:
        shape["intermediate_size"] = config.size("intermediate_size")
        return layers * per_width * shape["intermediate_size"], 0
    width = config.size("moe_intermediate_size", "intermediate_size")
    active = min(config.size("num_experts_per_tok", "experts_per_token"), experts)
    shared = width * config.size("n_shared_experts", default=int(family == "llama4_text"))
    shared += config.size("shared_expert_intermediate_size", "shared_intermediate_size", default=0)
    step = config.size("decoder_sparse_step", "interleave_moe_layer_step", default=1)
    sparse = max(0, layers - config.size("first_k_dense_replace", default=0)) // step
    dense_width = config.size("intermediate_size_mlp", "intermediate_size", default=width)
    routed = sparse * experts * per_width * width
    shape.update(
        intermediate_size=width, active_experts=active - (-shared // width), expert_params=routed
    )
    others = sparse * (per_width * shared + hidden * experts)
    others += (layers - sparse) * per_width * dense_width
    return routed + others, routed // experts * (experts - active)


def _windows(config: _Config, shape: dict[str, int]) -> dict[str, int]:
    found = {}
    kinds = config.get("layer_types")
    if isinstance(kinds, list) and (sliding := kinds.count("sliding_attention")):
        tokens = config.size("sliding_window", default=0)
        found = {"sliding_window_tokens": tokens, "sliding_window_layers": tokens and sliding}
    rope = config.get("rope_scaling") or config.get("rope_parameters")
    if isinstance(rope, dict) and "yarn" in (rope.get("type"), rope.get("rope_type")):
        factor = rope.get("factor")
        original = _Config(rope).size("original_max_position_embeddings", default=0)
        if isinstance(factor, int | float) and 1 < factor < 1000:
            longest = int(original * factor)
            found["max_context_with_yarn"] = longest if longest > shape["max_context"] else 0
    return found


def _name(whole: Mapping[str, Any], family: str, shape: Mapping[str, Any]) -> str:
    named = str(whole.get("_name_or_path") or "").rstrip("/").rpartition("/")[2]
    billions = round(shape["total_params"] / 1e9, 1)
    return named.strip()[:120] or f"{family[:60] or _('Model')} {billions:g}B"


def _precision(whole: Mapping[str, Any], shape: Mapping[str, Any]) -> str:
    """What the file says that the weights are stored as, or else 16 bits."""
    packing = whole.get("quantization_config")
    if not isinstance(packing, dict):
        return "bf16"
    method = packing.get("quant_method")
    if method == "fp8" or (method == "mxfp4" and shape.get("expert_params")):
        return str(method)
    if method in ("awq", "gptq") and packing.get("bits") in (4, 8):
        return f"int{packing['bits']:.0f}"
    return "bf16"
