"""Small random catalogs and builds, and a plain statement of what a fix may not do."""

from collections import Counter
from decimal import Decimal

from planner.engine.build import Build, Item, Site, Waiver
from planner.engine.check import check
from planner.engine.findings import Level
from planner.engine.parts import Case, Cooler, Cpu, Gpu, Memory, Motherboard, Psu, Server, Storage
from planner.engine.search.stock import Stock
from tests.engine import parts as made

SITES = [None, None, Site(120, 15), Site(120, 20, 2), Site(230, 16)]


def small_stock(rng):
    def priced(make, name, **facts):
        return make(id=name, price=Decimal(rng.randrange(50, 900)), **facts)

    def psu(name, watts):
        plugs = rng.choice([4, 6, 8])
        return priced(made.a_psu, name, plugs_8pin=plugs, cables_8pin=plugs, **made.output(watts))

    other_socket = {"socket": "SP5", "cpu_families": ("epyc-9004",)}
    return Stock(
        [
            priced(made.a_gpu, "thin", vram_gb=rng.choice([24, 48]), tdp_w=rng.choice([250, 350])),
            priced(made.a_gpu, "thick", slot_width=3, cooling="open_air", length_mm=330, tdp_w=450),
            priced(
                made.a_board,
                "board-a",
                slots=made.slots_at(*rng.choice([(1, 3, 5, 7), (1, 4, 7), (2, 5)])),
            ),
            priced(made.a_board, "board-b", **rng.choice([{}, other_socket])),
            priced(made.a_cpu, "cpu-a", tdp_w=rng.choice([120, 280])),
            priced(
                made.a_cpu, "cpu-b", **rng.choice([{}, {"socket": "SP5", "family": "epyc-9004"}])
            ),
            priced(made.a_cooler, "cooler-a", height_mm=rng.choice([150, 180])),
            priced(made.a_cooler, "cooler-b", sockets=("SP3", "SP5")),
            priced(made.a_memory, "kit-a", modules=4, module_gb=rng.choice([8, 16])),
            priced(made.a_memory, "kit-b", modules=8, module_gb=rng.choice([16, 32])),
            priced(made.a_drive, "drive"),
            psu("psu-a", rng.choice([850, 1200])),
            psu("psu-b", rng.choice([1600, 2200])),
            priced(
                made.a_case,
                "case-a",
                expansion_slots=7,
                max_gpu_length_mm=320,
                max_cooler_height_mm=170,
            ),
            priced(
                made.a_case,
                "case-b",
                expansion_slots=rng.choice([8, 11]),
                psu_bays=rng.choice([1, 2]),
            ),
            priced(made.a_frame, "frame", expansion_slots=0),
            made.a_riser(price=Decimal(rng.randrange(20, 120))),
            made.an_accessory(id="sync", purpose="psu_sync_adapter", price=Decimal(30)),
        ]
    )


def random_build(rng, stock, *, wild=False):
    """A `wild` one may also be partial, mixed, pinned, capped, owned, waived or a barebone."""

    def line(kind, *counts):
        owned = wild and rng.random() < 0.1
        part = rng.choice(stock.of(kind))
        return Item(part, rng.choice(counts or [1]), locked=rng.random() < 0.12, owned=owned)

    if wild and stock.of(Server) and rng.random() < 0.2:
        rest = [line(Server), line(Cpu, 2), line(Memory, 2, 8), line(Storage)]
    else:
        rest = [line(Motherboard), line(Cpu), line(Cooler), line(Memory, 1, 1, 2), line(Storage)]
        rest += [line(Psu, 1, 1, 1 + wild), line(Case)]
    cards = [line(Gpu, 1, 2, 3, 4)]
    if not wild:
        return Build(items=(*cards, *rest), site=rng.choice(SITES))
    if rng.random() < 0.3:
        board = rest[0].part
        slot = rng.choice(board.slots).name if getattr(board, "slots", None) else None
        cards.append(
            Item(rng.choice(stock.of(Gpu)), slot=slot, power_limit_w=rng.choice([None, 90, 200]))
        )
    waivers = (Waiver("psu-headroom", "Inference only"),) * (rng.random() < 0.2)
    kept = [item for item in rest if rng.random() > 0.05]
    return Build(
        items=(*cards, *kept),
        site=rng.choice(SITES),
        waivers=waivers,
        mission_critical=rng.random() < 0.1,
    )


def troubles(report):
    """Errors, waived errors and unknowns, counted by rule."""
    serious = (finding for finding in report.findings if finding.level >= Level.UNKNOWN)
    return Counter((finding.rule, finding.level.word) for finding in serious)


def locked(build):
    return Counter(item.part.id for item in build.items if item.locked for _ in range(item.count))


def assert_sound(report, finding, fix):
    after = check(fix.build, growth=False)
    assert (finding.rule, finding.level.word) not in {
        (f.rule, f.level.word) for f in after.findings
    }
    assert not troubles(after) - troubles(report)
    assert {f.rule for f in after.findings if f.blocks} <= {
        f.rule for f in report.findings if f.blocks
    }
    assert locked(fix.build) == locked(report.build)
    if fix.price_change is not None:
        assert fix.price_change == after.price.amount - report.price.amount
    same_cards = Counter(c.gpu.id for c in fix.build.cards) == Counter(
        c.gpu.id for c in report.build.cards
    )
    assert fix.keeps_gpus == same_cards
