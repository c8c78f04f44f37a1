"""The kinds of fix, and which of them can clear each rule."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from planner.engine.build import Build
from planner.engine.findings import Finding
from planner.engine.fixes import variants
from planner.engine.parts import Storage
from planner.engine.search.options import Role, role_of
from planner.engine.search.stock import Stock

HOST, CPU, CARDS, CASE, COOLER, LOOP, STORAGE, MEMORY, SUPPLY = Role


@dataclass(frozen=True, eq=False)
class Route:
    """One kind of fix: an edit to start from, if any, and the moves that the search may add."""

    kind: str
    moves: Mapping[Role, str] = field(default_factory=dict)
    caps: str = "keep"
    starts: Callable[[Build, Sequence[Finding], Stock], Iterator[Build]] | None = None
    # Rules whose errors it clears too where it can, so that one part is not replaced twice.
    also: tuple[str, ...] = ()
    keeps_gpus: bool = True
    last_resort: bool = False  # tried only if no simpler kind keeps the cards

    def undone(self, before: Build, after: Build) -> Build:
        """The edited build without the change that this kind of fix is named for."""
        if self.starts is not None and self.keeps_gpus:
            return replace(after, site=before.site)
        role = next((r for r, moves in self.moves.items() if "keep" not in moves), CARDS)
        others = (line for line in after.items if role_of(line) is not role)
        return replace(after, items=(*(n for n in before.items if role_of(n) is role), *others))


_ANY = "keep swap"
_POWER = ("psu-capacity", "psu-headroom", "psu-voltage", "psu-connectors", "psu-fit")
_SPACE = (
    "slot-fit",
    "riser",
    "gpu-length",
    "gpu-height",
    "gpu-airflow",
    "radiator-fit",
    "board-case",
)
_PLATFORM = ("cpu-board", "memory-fit", "cpu-cooler", "board-case", "storage", "server-bays")
_AROUND_A_HOST = {CPU: _ANY, MEMORY: _ANY, COOLER: _ANY, CASE: _ANY, STORAGE: _ANY}

_ROUTES = (
    Route("unpin", {CARDS: "unpin"}),
    Route("case", {CASE: "swap"}, also=_SPACE),
    Route("risers", {CARDS: "risers", CASE: _ANY}, also=_SPACE),
    Route("no-risers", {CARDS: "direct", CASE: _ANY}, also=_SPACE),
    Route("bifurcation", {CARDS: "split", CASE: _ANY}, last_resort=True, also=_SPACE),
    Route("bridge", {CARDS: "bridge"}),
    Route("remove-part", {CARDS: "drop"}),
    Route("board", {**_AROUND_A_HOST, HOST: "swap", CARDS: "keep unpin"}, also=_PLATFORM),
    Route(
        "barebone", {**_AROUND_A_HOST, HOST: "barebone", CARDS: "keep unpin direct"}, also=_PLATFORM
    ),
    Route(
        "board-and-risers",
        {**_AROUND_A_HOST, HOST: "swap", CARDS: "risers"},
        also=_SPACE,
        last_resort=True,
    ),
    Route(
        "supply-and-cap",
        {SUPPLY: "swap pair", CASE: _ANY},
        caps="cap",
        also=_POWER,
        last_resort=True,
    ),
    Route("cpu", {CPU: "swap", COOLER: _ANY}, also=_PLATFORM),
    Route("cooler", {COOLER: "swap"}),
    Route("loop", {LOOP: "swap", CASE: _ANY}),
    Route("fans", {CASE: "keep fans"}),
    Route("more-memory", {MEMORY: "add"}),
    Route("memory", {MEMORY: "swap"}, also=("memory-fit", "ram-covers-vram")),
    Route("more-storage", {STORAGE: "add"}),
    Route("storage", {STORAGE: "swap"}),
    Route("supply", {SUPPLY: "swap", CASE: _ANY}, also=_POWER),
    Route("second-supply", {SUPPLY: "pair", CASE: _ANY}, also=_POWER),
    Route("sync-adapter", {SUPPLY: "sync", CASE: _ANY}),
    Route("power-cap", caps="cap", also=("psu-capacity", "psu-headroom", "wall-circuit")),
    Route("mend-cap", {SUPPLY: _ANY}, caps="mend"),
    Route(
        "circuit",
        {SUPPLY: "keep swap pair", CASE: _ANY},
        starts=variants.other_circuits,
        also=(*_POWER, "wall-circuit"),
    ),
    Route("spare-parts", {CASE: _ANY, COOLER: _ANY, SUPPLY: _ANY, HOST: "keep"}),
    Route("successor", starts=variants.successors),
    Route(
        "other-cards",
        {CASE: _ANY, LOOP: _ANY},
        also=_SPACE,
        starts=variants.other_cards,
        keeps_gpus=False,
    ),
    Route("fewer-cards", starts=variants.fewer_cards, keeps_gpus=False),
)
ROUTES = {route.kind: route for route in _ROUTES}
# The same kind of fix, with the help that suits a rule about power or about memory.
ROUTES["frugal-cards"] = replace(ROUTES["other-cards"], moves={})
ROUTES["larger-cards"] = replace(
    ROUTES["other-cards"], moves={MEMORY: "keep add swap", SUPPLY: _ANY, CASE: _ANY}
)

_CARDS = "other-cards fewer-cards"
_LESS = "frugal-cards fewer-cards"
# In the order in which they are offered.
_KINDS = {
    "slot-fit": f"unpin case risers board bifurcation board-and-risers remove-part {_CARDS}",
    "gpu-length": f"case cooler risers barebone {_CARDS}",
    "gpu-height": "case risers other-cards",
    "riser": f"case no-risers risers supply {_CARDS}",
    "nvlink": "unpin bridge risers board remove-part",
    "pcie-link": f"unpin storage risers board cpu remove-part {_CARDS}",
    "pcie-lanes": "cpu board storage fewer-cards",
    "psu-capacity": f"supply power-cap second-supply circuit supply-and-cap barebone {_LESS}",
    "psu-headroom": f"supply power-cap second-supply circuit supply-and-cap barebone {_LESS}",
    "psu-transients": "supply second-supply",
    "psu-voltage": "supply circuit second-supply barebone",
    "psu-connectors": f"supply second-supply power-cap {_LESS}",
    "psu-efficiency": "supply barebone",
    "psu-redundancy": "supply second-supply power-cap circuit barebone fewer-cards",
    "psu-fit": "sync-adapter case supply",
    "power-limit": "mend-cap",
    "wall-circuit": f"power-cap circuit supply second-supply supply-and-cap {_LESS}",
    "ram-covers-vram": "more-memory memory board fewer-cards",
    "memory-fit": "more-memory memory cpu board",
    "vram-workload": "more-memory memory larger-cards",
    "gpu-airflow": f"unpin case risers board board-and-risers {_CARDS}",
    "passive-cooling": "barebone other-cards",
    "case-airflow": "fans case power-cap other-cards",
    "radiator-fit": f"loop case cooler {_CARDS}",
    "cpu-cooler": "spare-parts cooler case cpu",
    "cpu-board": "cpu board barebone",
    "board-case": "case board",
    "server-bays": f"spare-parts cpu barebone board {_CARDS}",
    "cpu-cores": "cpu board",
    "storage": "more-storage storage board barebone",
    "gpu-mix": "larger-cards fewer-cards",
}


def routes_for(rule: str, build: Build) -> list[Route]:
    kinds = _KINDS.get(rule, "").split()
    # Only a barebone has parts of its own that make others spare, or a like part to change to.
    unfit = (
        {"spare-parts"}
        if build.server is None
        else {
            "case",
            "cooler",
            "supply",
            "second-supply",
            "risers",
            "bifurcation",
            "supply-and-cap",
        }
    )
    calls_for_barebone = rule in ("passive-cooling", "server-bays", "psu-redundancy") or (
        rule == "storage" and any(drive.interface == "e3s_nvme" for drive in build.units(Storage))
    )
    if build.server is None and not calls_for_barebone:
        unfit.add("barebone")
    return [ROUTES[kind] for kind in kinds if kind not in unfit]
