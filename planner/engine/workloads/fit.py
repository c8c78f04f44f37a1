"""Whether a job fits a set of cards, judged card by card and never by their sum."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from planner.engine.parts import Gpu
from planner.engine.workloads.gpu_memory import Estimate, estimate
from planner.engine.workloads.job import ModelJob


@dataclass(frozen=True)
class Fit:
    """A job spread evenly over some cards, of which `smallest` sets the share."""

    estimate: Estimate
    smallest: Gpu
    card_gib: int

    @property
    def spare_gib(self) -> float:
        return self.card_gib - self.estimate.per_gpu_gib

    @property
    def fits(self) -> bool:
        return self.spare_gib >= 0


def spreads(job: ModelJob, gpus: Iterable[Gpu]) -> Iterator[Fit]:
    """The job on the largest card, the two largest, and so on, of each chip maker."""
    by_maker: dict[str, list[Gpu]] = {}
    for gpu in sorted(gpus, key=lambda g: (-(g.vram_gb or 0), g.id)):
        if gpu.vram_gb is not None:
            by_maker.setdefault(gpu.chip_maker or gpu.id, []).append(gpu)
    for cards in by_maker.values():
        for count, gpu in enumerate(cards, 1):
            yield Fit(estimate(job, count), gpu, gpu.vram_gb or 0)


def best_fit(job: ModelJob, gpus: Iterable[Gpu]) -> Fit | None:
    """The spread over the fewest cards that fits, or else the nearest miss.

    Cards whose memory is not on file are left out, so `None` means that there is no other.
    """
    found = list(spreads(job, gpus))
    if fitting := [fit for fit in found if fit.fits]:
        return min(fitting, key=lambda fit: (fit.estimate.gpus, -fit.spare_gib))
    return max(found, key=lambda fit: fit.spare_gib, default=None)
