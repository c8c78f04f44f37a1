"""Which rules can be run on which part of a build, so that a search fails early and once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from planner.engine.parts import Case, Cooler, Cpu, Storage
from planner.engine.rules import RULES
from planner.engine.search.options import Role, RoleOption
from planner.engine.totals import ram_of

# All that some rules can tell about an option: options with equal facets share one result.
Facet = Callable[[RoleOption], object]


def whole(option: RoleOption) -> object:
    return option.key


def _ram(option: RoleOption) -> object:
    return ram_of(option.build)


def _cpu_lanes(option: RoleOption) -> object:
    return tuple((cpu.family, cpu.pcie_lanes, cpu.pcie_gen) for cpu in option.build.units(Cpu))


def case_slots(option: RoleOption) -> object:
    case = option.build.case
    # As text, because it is hashed for every look-up and a string keeps its hash.
    return case and repr((case.expansion_slots, case.is_open_frame, case.riser_mounts))


def _clearances(option: RoleOption) -> object:
    case = option.build.case
    if case is None:
        return None
    lengths = (case.max_gpu_length_mm, case.max_gpu_length_with_radiator_mm)
    return repr((case.is_open_frame, lengths, case.max_gpu_height_mm, case.radiator_mounts))


def _models(option: RoleOption) -> object:
    return frozenset((id(card.gpu), card.riser is None) for card in option.build.cards)


def _radiators(option: RoleOption) -> object:
    return tuple(c.radiator_mm for c in option.build.units(Cooler) if c.cooling == "aio")


def interfaces(option: RoleOption) -> tuple[str, ...]:
    return tuple(sorted(drive.interface or "" for drive in option.build.units(Storage)))


def _bays(option: RoleOption) -> object:
    case = option.build.case
    return case and (
        case.is_open_frame,
        case.psu_bays,
        case.psu_form_factors,
        case.max_psu_length_mm,
    )


def _tray(option: RoleOption) -> object:
    cases = option.build.units(Case)
    return tuple((c.is_open_frame, c.board_form_factors, c.max_board_width_mm) for c in cases)


def _several(option: RoleOption) -> object:
    return len(option.psus) > 1


@dataclass(frozen=True, eq=False)
class Constraint:
    """Rules whose errors on these roles alone no choice of the other parts can clear."""

    rules: tuple[str, ...]
    facets: Mapping[Role, Facet]
    needs_cards: bool = True
    places_cards: bool = False


def _on(rules: str, facets: Mapping[Role, Facet], *, cards: bool = True) -> Constraint:
    places = Role.HOST in facets and Role.CARDS in facets
    return Constraint(tuple(rules.split()), facets, cards, places)


HOST, CPU, CARDS, CASE, COOLER, LOOP, STORAGE, MEMORY, SUPPLY = Role
_PLACED = "slot-fit pcie-link pcie-lanes nvlink"

CARDS_ALONE = _on("vram-workload gpu-mix", {})
MOUNTS = _on("riser", {CARDS: whole, CASE: case_slots})
CONNECTORS = _on(_PLACED, {HOST: whole, CARDS: whole})
SLOTS = _on(f"{_PLACED} gpu-airflow", {HOST: whole, CARDS: whole, CASE: case_slots})
LANES = _on(
    f"{_PLACED} gpu-airflow riser storage",
    {HOST: whole, CPU: _cpu_lanes, CARDS: whole, CASE: case_slots, STORAGE: interfaces},
)
BAYS = _on("server-bays", {HOST: whole})
CORES = _on("server-bays cpu-cores", {HOST: whole, CPU: whole})
ENOUGH_RAM = _on("ram-covers-vram vram-workload", {MEMORY: _ram})
DRIVES = _on("storage", {HOST: whole, STORAGE: interfaces}, cards=False)
DUCTS = _on("passive-cooling", {CASE: lambda option: bool(option.lines)})
SUPPLY_BAYS = _on("psu-fit", {CASE: _bays, SUPPLY: whole}, cards=False)
RADIATORS = _on("radiator-fit", {CASE: whole, LOOP: whole})
CLEARANCE = _on("gpu-length gpu-height", {CARDS: _models, CASE: _clearances})

# These place the cards and seldom fail, so a search runs one only once a whole build breaks it.
DEFERRED = (SLOTS, LANES)

# Cheapest to run first. The power rules depend on every role, and have a test of their own.
CONSTRAINTS = (
    MOUNTS,
    BAYS,
    _on("cpu-board", {HOST: whole, CPU: whole}, cards=False),
    CORES,
    ENOUGH_RAM,
    _on("memory-fit", {HOST: whole, MEMORY: whole}, cards=False),
    _on("memory-fit", {HOST: whole, CPU: whole, MEMORY: whole}, cards=False),
    DRIVES,
    _on("sas-controller", {CARDS: whole, STORAGE: interfaces}),
    _on("cpu-cooler", {CPU: whole, COOLER: whole}, cards=False),
    _on("cpu-cooler", {CASE: whole, COOLER: whole}, cards=False),
    _on("board-case", {HOST: whole, CASE: _tray}, cards=False),
    DUCTS,
    SUPPLY_BAYS,
    _on("radiator-fit", {LOOP: whole}),
    RADIATORS,
    CLEARANCE,
    _on("riser", {CARDS: whole, CASE: case_slots, SUPPLY: _several}),
    _on("radiator-fit gpu-length", {CARDS: whole, CASE: whole, COOLER: _radiators, LOOP: whole}),
    CONNECTORS,
    SLOTS,
    LANES,
)

POWER_RULES = (
    "power-limit",
    "psu-voltage",
    "psu-capacity",
    "psu-headroom",
    "psu-connectors",
    "wall-circuit",
    "psu-redundancy",
    "psu-transients",
    "psu-efficiency",
)

# Room to grow only ever gives a note, and costs further checks.
# The power rules come last, so that a fault that no other supply could cure is met first.
EVERY_RULE = (*(rule for rule in RULES if rule not in ("expansion", *POWER_RULES)), *POWER_RULES)
