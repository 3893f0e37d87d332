"""The search for a point that meets hypotheses and, if there is a claim, makes it fail. It is seeded and counted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from outcomes.budget import OutOfBudget, budget
from symbolic.refutation.grounding import Grounding, Groundings, Setting
from symbolic.refutation.settings import settings
from symbolic.refutation.settling import confirmed, exact_values, settled
from symbolic.refutation.showing import point_at
from symbolic.refutation.solving import MAX_MOVING, Space
from symbolic.refutation.system import MET, Values
from symbolic.terms.claims import Claim, Relation
from symbolic.terms.shapes import ShapeError
from symbolic.terms.tree import Size
from symbolic.terms.walk import nodes
from symbolic.values.arithmetic import Array, NoValue
from symbolic.values.pair import MAX_EXACT_WORK, Point
from symbolic.values.points import mild, wild
from symbolic.values.ranges import is_tame, jumps
from symbolic.values.shrink import BATCH_WORK
from symbolic.values.sizes import LARGE, Sizes, size_bounds

_SETTINGS, _SOLVED = 24, 12  # how many are drawn in, and how many of those are also solved in
_DRAWS, _FAR_DRAWS, _STARTS = 192, 4, 12
_PLAIN = np.array([0, 1, 0, -1, 1, 2, 0.5, 0, -2, 3, -0.5, 0.25, 4, -3, 0.75, 1.5, 0.1, 5, 10])
_MARGINS = np.array([0.3, 0.03, 0.03, 1e-3, 0.03, 1e-8])  # by which strict comparisons are made to hold
_CLEAR = 0.02  # the margin from which floats are believed, short of confirming
_VANISHING = 1e-4  # floats take an equation to be met once a factor of both its sides has all but vanished
_FAR_WORK = 40_000  # units of the budget, for all the large sizes together
_SOLVING_WORK = 40_000  # operations for one point


class Hunt:
    """One search. Unless `forever`, it leaves out what hypotheses say of later steps, and may then be `partial`."""

    def __init__(self, claim: Claim | None, hypotheses: Sequence[Claim], forever: bool = False) -> None:
        self.claim, self.hypotheses = claim, hypotheses
        self._groundings = Groundings(claim, hypotheses, forever)
        self.random = np.random.default_rng(2)
        self.met = self.on_edges = self.largest = 0  # points that meet the hypotheses
        self.solved = 0  # settings in which the descent is done
        self.profiles: dict[str, None] = {}
        self.partial = self.finished = self.grounded = self.movable = False
        self._bound = max(size_bounds(nodes(claim) if claim else ()), default=0)  # sizes must pass this,
        self._limited = any(part.contains(Size) and not part.free for part in hypotheses)  # unless they may not
        self.doubt = ""  # why finding nothing would not mean that the claim holds
        self.obstacle = ""  # why a setting could not be searched

    def run(self, glance: bool = False, stand_ins: Sizes | None = None) -> Point | None:
        """The smallest point that can be found. A glance only draws plain points, at a few sizes."""
        chosen: Iterable[Setting] = islice(settings(self.claim, self.hypotheses), 4 if glance else _SETTINGS)
        if glance:
            chosen = (first := list(chosen))[1::2] or first
        far: list[Setting] = []

        def near() -> Iterator[Setting]:
            for k, setting in enumerate(chosen):
                setting = setting._replace(sizes={**setting.sizes, **(stand_ins or {})})
                if k and max(setting.sizes.values(), default=0) > LARGE:
                    far.append(setting)
                else:
                    yield setting

        with suppress(OutOfBudget):
            spaces: list[tuple[Grounding, Space]] = []
            for ground in self._grounded(near()):
                spaces.append((ground, Space(ground.system, ground.sizes)))
                self.movable |= bool(len(spaces[-1][1].moving))
                plain = None if self.claim else self._drawn(*spaces[-1], glance=True)
                if values := plain or self._drawn(*spaces[-1], glance):
                    return self._point(ground, values)
                # A small point that has to be solved for is worth more than a large one that can be drawn.
                if not glance and len(spaces) <= 2 and (values := self._solved(*spaces[-1])):
                    return self._point(ground, values)
            for ground, space in [] if glance else spaces[2:_SOLVED]:
                if (space.width <= MAX_MOVING or not self.solved) and (values := self._solved(ground, space)):
                    return self._point(ground, values)
            self.finished = True
            with budget(_FAR_WORK):
                for ground in self._grounded(far):
                    if values := self._drawn(ground, Space(ground.system, ground.sizes), glance):
                        return self._point(ground, values)
        return None

    def _point(self, ground: Grounding, values: Values) -> Point:
        self.partial = not ground.whole
        return point_at(ground, values, self.claim)

    def _grounded(self, chosen: Iterable[Setting]) -> Iterator[Grounding]:
        for setting in chosen:
            try:
                ground = self._groundings.at(setting)
            except NoValue as error:
                self.obstacle = error.cause
            except ShapeError:  # at these counts, an entry does not exist
                continue
            else:
                if ground.system.work(setting.sizes) > MAX_EXACT_WORK:
                    self.obstacle = f"one point would take over {MAX_EXACT_WORK:,} operations"
                else:
                    self.partial |= not ground.whole
                    self.grounded = True
                    yield ground

    def _count(self, ground: Grounding, met: Array) -> None:
        if met.any():
            self.met += int(met.sum())
            self.largest = max([self.largest, *ground.sizes.values()])
            self.profiles |= {ground.setting.profile.name: None} if ground.functions else {}

    def _plain(self, space: Space, count: int) -> Array:
        """Simple numbers, the simplest first. Beyond a corner of large arrays, every other point has zeros."""
        reach = np.linspace(2, len(_PLAIN) ** 0.5, count)[:, None] ** 2
        rows = _PLAIN[(reach * self.random.random((count, space.width))).astype(int)]
        rows[::2, space.depth > 2] = 0
        return np.asarray(rows)

    def _far(self, space: Space, count: int) -> Iterator[Array]:
        """Points at many scales, beside the system's own numbers, and at each small whole number."""
        for decades in (1.5, 6):
            yield space.rows(wild(space.symbols, space.sizes, count, self.random, decades))
        if len(numbers := space.system.numbers):
            near = np.concatenate([*np.add.outer([0, 1, -1, 0.05, -0.05], numbers), *np.outer([2, 0.5, -1], numbers)])
            each = count, len(space.symbols)
            chosen = np.where(self.random.random(each) < 0.6, self.random.choice(near, each), 1)
            chosen[np.arange(count), np.arange(count) // len(near) % each[1]] = np.resize(near, count)
            yield chosen[:, space.owner]
        if len(space.moving) < space.width:
            yield np.repeat(np.arange(count, dtype=float)[:, None], space.width, axis=1)

    def _drawn(self, ground: Grounding, space: Space, glance: bool) -> Values | None:
        system, work = ground.system, ground.system.work(space.sizes)
        count = max(1, min(_DRAWS // (3 if glance else 1), BATCH_WORK // 8 // work)) if space.width else 1
        count = min(count, _FAR_DRAWS) if max(space.sizes.values(), default=0) > LARGE else count
        rows = self._plain(space, count)
        if not self.claim or space.width > MAX_MOVING:
            rows = np.vstack([np.ones(space.width), space.identities(), space.identities() * (space.owner + 1), rows])
        rough = system.is_rough
        if space.width and not (glance or rough) and count > 1:
            rows = np.vstack([rows, *self._far(space, count // 3 + 1)])
        values, margin = system.floats(space.points(rows)), np.full(len(rows), 1e-3 * rough)
        inside, met = system.meeting(values, margin)
        self._count(ground, inside)
        if not met.any():
            is_cheap = self.claim and not glance and work < _SOLVING_WORK // 10
            return self._unrounded(space, rows[inside]) if is_cheap else None
        suspects = rows[met]
        fractions = sum(price * (suspects * parts % 1 != 0) for parts, price in ((1, 2), (2, 1), (4, 8)))
        cost = (abs(suspects) + 0.3 * (suspects < 0) + fractions).sum(axis=1)
        for k in np.argsort(cost, kind="stable")[list(dict.fromkeys([0, 1 % len(cost), len(cost) // 2]))]:
            if found := confirmed(space, suspects[k]):
                if self.claim and not glance and cost[k] > 5 and work < _SOLVING_WORK:
                    with suppress(OutOfBudget), budget():
                        return settled(space, suspects[k], 1e-3 * rough, patient=False) or found
                return found
            if not glance and cost[k] < 3 * space.width + 1:
                self._suspect(space, suspects[k])
        return None

    def _unrounded(self, space: Space, rows: Array) -> Values | None:
        """Exact arithmetic sees a difference that is far under rounding."""
        if not len(rows):
            return None
        return confirmed(space, rows[len(rows) // 2].clip(-1e30, 1e30).astype(np.float32).astype(float))

    def _suspect(self, space: Space, row: Array) -> None:
        """Doubt the claim if floats see it fail clearly, at a point that exact arithmetic could not settle."""
        row = np.where(abs(row) < _VANISHING, 0, row)
        clear = abs(space.lacks(row[None], np.array([_CLEAR]))).max(initial=0) <= MET and abs(row).max(initial=0) < 100
        clear = clear and (not space.system.is_rough or is_tame(row))
        if clear and not ((values := exact_values(space, row)) and space.system.clears(values)):
            self.doubt = "the claim seems to fail, at a point where that could not be confirmed exactly"

    def _solved(self, ground: Grounding, space: Space) -> Values | None:
        """First move points into the hypotheses, some onto their edges, and from there to where the claim fails."""
        system = ground.system
        if not len(space.moving) or system.work(space.sizes) > _SOLVING_WORK:
            return None
        margin = np.resize(_MARGINS, _STARTS)
        if system.is_rough:
            margin = np.maximum(margin, _CLEAR)
        rows = space.rows(mild(space.symbols, space.sizes, _STARTS, self.random))
        rows[::3] = abs(rows[::3])
        rows[1::4] *= 3
        if space.width > len(space.moving):
            rows[:, np.setdiff1d((space.depth > 2).nonzero()[0], space.moving)] = 0
        if self.claim and (system.given or system.edges):
            aims = np.where(np.arange(_STARTS) % 2, self.random.integers(10**6, size=_STARTS), -1)
            inside, met = space.solve(rows, margin, goal=False, aims=aims, steps=12, enough=_STARTS)
            self._count(ground, met)
            self.on_edges += int((met & (aims >= 0)).sum()) * bool(system.edges)
            rows[met] = inside[met]
        rows, met = space.solve(rows, margin, enough=2)
        for k in met.nonzero()[0][:3]:
            if found := (None if self.claim else confirmed(space, rows[k])) or settled(space, rows[k], margin[k]):
                return found
            self._suspect(space, rows[k])
        self.solved += 1
        return None

    def shortfall(self) -> str:
        """Why finding nothing says too little to call the claim tested, if it does."""
        if self.doubt:
            return self.doubt
        if self.claim and any(map(jumps, nodes(self.claim))):
            return "an integral over a jump could not be computed closely enough"
        if self.movable and self.met and not self.solved:
            return "the formulas are too large to search the edges of the hypotheses, or to descend to a failure"
        if self.met and 0 < self.largest <= self._bound and not self._limited:
            return f"sizes beyond {self._bound:,} were not reached"
        return ""

    def description(self) -> str:
        """What was searched, as a phrase."""
        parts = [f"sizes up to {self.largest}"] * bool(self.largest)
        parts += [f"{self.on_edges} on an edge or a kink"] * bool(self.on_edges)
        parts += [f"functions built on {', '.join(self.profiles)}"] * bool(self.profiles)
        restricted = any(not only_exists(part) for part in self.hypotheses)
        points = f"{self.met} point{'s' * (self.met > 1)}" + " within the hypotheses" * restricted
        points += f" ({'; '.join(parts)})" * bool(parts)
        return points + ", and a descent towards where the claim would fail" * bool(self.solved)


def only_exists(claim: Claim) -> bool:
    return isinstance(claim, Relation) and claim.sign == "=" and claim.left is claim.right
