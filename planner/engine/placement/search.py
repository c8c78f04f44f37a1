"""The exact search: a sweep for each state of the board.

A first round allows only cards that fit; a second, for the closest attempt, runs when that finds
nothing.
"""

from functools import lru_cache
from typing import NamedTuple

from planner.engine.placement.boards import BoardState
from planner.engine.placement.links import WIDEST, narrowest
from planner.engine.placement.problem import Move, Problem, Solution
from planner.engine.placement.sweep import Entry, StepBudget, Sweep

# The moves that one search may try. After that it follows only a few states, on one board state.
_MAX_MOVES = 30_000


class _Found(NamedTuple):
    board: int
    entry: Entry


@lru_cache(maxsize=4096)
def solve(problem: Problem, *, closest_attempt: bool) -> Solution:
    """The best layout. If none fits, the closest attempt, or with less work no cards at all."""
    if closest_attempt:
        fitting = solve(problem, closest_attempt=False)
        if fitting.moves or not problem.pieces:
            return fitting
        # A hasty answer first, whose cost rules out most of the full search.
        found = _best(problem, StepBudget(0), strict=False)
        found = _best(problem, StepBudget(_MAX_MOVES), strict=False, to_beat=found)
        exact = fitting.exact
    else:
        budget = StepBudget(_MAX_MOVES)
        found = _best(problem, budget, strict=True)
        exact = budget.exact
    roomiest = min(range(len(problem.boards)), key=lambda n: problem.boards[n].drives_left_over)
    board, moves = (found.board, found.entry[6]) if found else (roomiest, ())
    return Solution(board, moves, _lanes_used(problem, problem.boards[board], moves), exact)


def _best(
    problem: Problem, budget: StepBudget, *, strict: bool, to_beat: _Found | None = None
) -> _Found | None:
    best = to_beat
    for number, board in enumerate(problem.boards):
        if any(_offers_no_more(problem, board, earlier) for earlier in problem.boards[:number]):
            continue
        if number and budget.moves <= 0:
            budget.exact = False
            break
        entry = Sweep(problem, board, budget, strict).run(best.entry[0] if best else None)
        if entry is not None and (best is None or entry[:6] < best.entry[:6]):
            best = _Found(number, entry)
    return best


def _offers_no_more(problem: Problem, board: BoardState, other: BoardState) -> bool:
    """Whether every layout on `board` is as good or better on `other`.

    A narrower slot can help, by sparing the CPU's lanes or by making a riser's width harmless.
    """
    if board.drives_left_over < other.drives_left_over or problem.may_run_out_of_lanes(other):
        return False
    has_risers = any(piece.shape is None for piece in problem.pieces)
    for mine, theirs in zip(board.connectors, other.connectors, strict=True):
        if mine.filled != theirs.filled:
            return False
        if mine.hop == theirs.hop or mine.hop.lanes == 0:
            continue
        if has_risers or None in (*mine.hop, *theirs.hop):
            return False
        if narrowest(mine.hop, theirs.hop) != mine.hop:
            return False
    return True


def _lanes_used(problem: Problem, board: BoardState, moves: tuple[Move, ...]) -> int:
    used = board.drive_lanes
    switches = set()
    switched = problem.switched_connectors(moves)
    for move in moves:
        connector = board.connectors[move.connector]
        is_adapter = problem.pieces[move.piece].role == "bifurcation_adapter"
        if is_adapter or (move.branch and move.connector in switched):
            continue
        if connector.switch is not None:
            switches.add(connector.switch)
        elif connector.source == "cpu":
            used += min(hop.lanes or WIDEST for hop in move.link)
    return used + sum(problem.uplinks[switch] for switch in switches)
