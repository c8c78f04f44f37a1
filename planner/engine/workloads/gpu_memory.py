"""GPU memory for a job on a number of like cards."""

import math
from dataclasses import dataclass
from functools import lru_cache

from planner.engine.workloads.job import GIB, ModelJob
from planner.engine.workloads.workload import LanguageModel

LORA_RANK = 16
# A 16-bit weight and gradient, and Adam's 32-bit master weight and two moments.
BYTES_PER_TRAINED_PARAM = 16
# Longer prompts are assumed to be read in pieces. llama.cpp always does so.
PROMPT_TOKENS_AT_ONCE = 32_768
CHUNKED_PROMPT_TOKENS = 2048


@dataclass(frozen=True)
class _Runtime:
    """How thrifty the software is. The three below give the estimate and its range."""

    context_gib: float
    peers_gib: float  # buffers for talking to other cards
    prompt_tokens: int
    uses_sliding_window: bool
    logit_bytes: int
    keeps_checkpoints: bool
    fragmentation: float


_LEAN = _Runtime(0.5, 0.25, CHUNKED_PROMPT_TOKENS, True, 0, False, 1.0)
_USUAL = _Runtime(0.75, 0.5, PROMPT_TOKENS_AT_ONCE, False, 2, True, 1.0)
_WASTEFUL = _Runtime(1.0, 1.0, PROMPT_TOKENS_AT_ONCE, False, 10, True, 1.1)


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """In GiB. `on_card` is the breakdown for the fullest card, which decides what fits."""

    job: ModelJob
    gpus: int
    split: str  # none, tensor, layers, sharded
    on_card: tuple[tuple[str, float], ...]
    low_gib: float
    high_gib: float

    @property
    def per_gpu_gib(self) -> float:
        return sum(gib for _name, gib in self.on_card)

    @property
    def total_gib(self) -> float:
        return self.per_gpu_gib * self.gpus


@lru_cache(maxsize=4096)
def estimate(job: ModelJob, gpus: int = 1) -> Estimate:
    def total(runtime: _Runtime) -> float:
        return sum(_on_card(job, gpus, runtime).values()) * runtime.fragmentation * gpus / GIB

    on_card = _on_card(job, gpus, _USUAL)
    return Estimate(
        job=job,
        gpus=gpus,
        split=split_of(job, gpus),
        on_card=tuple((name, size / GIB) for name, size in on_card.items() if size),
        low_gib=total(_LEAN),
        high_gib=total(_WASTEFUL),
    )


def split_of(job: ModelJob, gpus: int) -> str:
    if gpus == 1:
        return "none"
    if job.trains:
        return "sharded"
    model = job.model
    kv_divides = model.kv_heads % gpus == 0 or gpus % model.kv_heads == 0
    divides = model.attention_heads % gpus == 0 and kv_divides
    return "tensor" if divides and not job.format.gguf else "layers"


def _on_card(job: ModelJob, gpus: int, runtime: _Runtime) -> dict[str, float]:
    parts = _training(job, gpus, runtime) if job.trains else _inference(job, gpus, runtime)
    return parts | {"runtime": (runtime.context_gib + runtime.peers_gib * (gpus > 1)) * GIB}


def _inference(job: ModelJob, gpus: int, runtime: _Runtime) -> dict[str, float]:
    model = job.model
    if split_of(job, gpus) == "layers":
        cache_share = math.ceil(model.layers / gpus) / model.layers
        # The first and the last card each hold a whole table of the vocabulary.
        table = model.vocab_size * model.hidden_size * job.format.embedding_bits / 8
        weights = (job.weight_bytes - job.embedding_bytes) * cache_share + table
    else:
        # A card holds at least one whole KV head, and a latent cache has only one.
        cache_share = 1 if model.latent_cache_size else 1 / min(gpus, model.kv_heads)
        weights = job.weight_bytes / gpus
    at_once = CHUNKED_PROMPT_TOKENS if job.format.gguf else runtime.prompt_tokens
    return {
        "weights": weights,
        "kv_cache": _cache_bytes(job, runtime) * cache_share,
        "workspace": min(job.context * job.batch, at_once) * _layer_bytes_per_token(model),
    }


def _cache_bytes(job: ModelJob, runtime: _Runtime) -> int:
    model = job.model
    tokens = model.layers * job.context
    if runtime.uses_sliding_window and model.sliding_window_tokens:
        forgotten = max(0, job.context - model.sliding_window_tokens)
        tokens -= (model.sliding_window_layers or 0) * forgotten
    values = model.latent_cache_size or 2 * model.kv_heads * model.head_dim
    return tokens * values * 2 * job.batch


def _layer_bytes_per_token(model: LanguageModel) -> int:
    """The gate, the up projection and their product at 16 bits, and a fitted hidden-size term."""
    return 6 * model.intermediate_size * (model.active_experts or 1) + model.hidden_size


def _training(job: ModelJob, gpus: int, runtime: _Runtime) -> dict[str, float]:
    model, tokens = job.model, job.context * job.batch
    if job.task == "full":
        state = {"optimizer": model.total_params * (BYTES_PER_TRAINED_PARAM - 2) / gpus}
    else:
        state = {"adapters": _adapter_params(model) * BYTES_PER_TRAINED_PARAM / gpus}
    checkpoints = model.layers * model.hidden_size * 2 * tokens
    # The loss is done with the logits before the first layer is recomputed with its gradients.
    peak = max(model.vocab_size * runtime.logit_bytes, 2 * _layer_bytes_per_token(model)) * tokens
    unpacked = model.hidden_size * model.intermediate_size * 2 if job.task == "qlora" else 0
    return {
        "weights": job.weight_bytes / gpus,
        **state,
        "activations": checkpoints if runtime.keeps_checkpoints else 0,
        "workspace": peak + unpacked,
        "gathered": _gathered_bytes(job) if gpus > 1 else 0,
    }


def _adapter_params(model: LanguageModel) -> int:
    """Adapters on the attention projections, and on the feed-forward ones of a dense model."""
    hidden = model.hidden_size
    widths = 4 * hidden + 2 * (model.attention_heads + model.kv_heads) * model.head_dim
    if not model.expert_params:
        widths += 3 * (hidden + model.intermediate_size)
    return LORA_RANK * widths * model.layers


def _gathered_bytes(job: ModelJob) -> float:
    """A sharded model is made whole two layers at a time, or its embeddings are."""
    layer = (job.weight_bytes - job.embedding_bytes) / job.model.layers
    whole = max(2 * layer, job.embedding_bytes)
    return 2 * whole if job.task == "full" else whole
