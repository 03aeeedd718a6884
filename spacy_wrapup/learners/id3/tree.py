"""A grown ID3 tree: how it classifies, prints and is saved."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from spacy_wrapup.learners.base import Features, Reason

# A feature's value, or the number of its range. None where the feature is absent.
Branch = bool | str | int | float | None

# The branch that the rare values of a feature with very many values share.
OTHER = "(other)"
# The share of positives before any example is seen. Below a half: no evidence means no.
PRIOR = 1 / 3
# A node's share is drawn towards its parent's, as if by this many instances: Laplace's two.
SMOOTHING = 2


def is_absent(value: Branch) -> bool:
    return value is False or (isinstance(value, float) and not isfinite(value))


class Fork(NamedTuple):
    """What a node asks. There is a branch for each value, unless `cuts` or `common` is set."""

    feature: str
    # The upper ends of all ranges of a number but the last.
    cuts: tuple[float, ...] = ()
    # The only values with a branch of their own.
    common: tuple[Branch, ...] = ()

    def branch(self, value: Branch) -> Branch:
        if value is None or is_absent(value):
            return None
        if self.cuts:
            return OTHER if isinstance(value, str) else bisect_left(self.cuts, value)
        return OTHER if self.common and value not in self.common else value

    def answer(self, branch: Branch) -> Branch:
        """A branch as a person would read it."""
        if not self.cuts or not isinstance(branch, int):
            return branch
        if branch == 0:
            return f"<= {self.cuts[0]}"
        low = self.cuts[branch - 1]
        if branch == len(self.cuts):
            return f"> {low}"
        high = self.cuts[branch]
        return high if high - low == 1 else f"{low + 1} to {high}"


@dataclass
class Node:
    positives: int
    negatives: int
    # The smoothed share of positives.
    share: float
    fork: Fork | None = None
    children: dict[Branch, "Node"] = field(default_factory=dict)

    @classmethod
    def counted(cls, positives: int, negatives: int, parent_share: float = PRIOR) -> "Node":
        share = (positives + SMOOTHING * parent_share) / (positives + negatives + SMOOTHING)
        return cls(positives, negatives, share)

    @property
    def size(self) -> int:
        return self.positives + self.negatives

    def walk(self) -> Iterator[tuple[int, "Node | None", Branch, "Node"]]:
        """The depth, parent and branch of this node and all below it, in reading order."""
        stack: list[tuple[int, Node | None, Branch, Node]] = [(0, None, None, self)]
        while stack:
            yield (item := stack.pop())
            depth, _, _, node = item
            stack += [(depth + 1, node, *pair) for pair in reversed(node.children.items())]


@dataclass(frozen=True)
class Tree:
    root: Node
    # No node with fewer instances is split. None where there were too few examples to tune it.
    pruning_level: int | None = None
    # The least share of positives that means yes.
    threshold: float = 0.5

    def path(self, features: Features) -> Iterator[tuple[Fork, Branch, Node]]:
        """The nodes below the root. A value that a node never saw ends the path there."""
        node = self.root
        while fork := node.fork:
            branch = fork.branch(features.get(fork.feature))
            if branch not in node.children:
                return
            node = node.children[branch]
            yield fork, branch, node

    def score(self, features: Features) -> float:
        """The share of positives where the path ends, on a scale that has the threshold at 0.5."""
        nodes = [self.root, *(node for _, _, node in self.path(features))]
        return float(np.interp(nodes[-1].share, (0, self.threshold, 1), (0, 0.5, 1)))

    def explain(self, features: Features) -> list[Reason]:
        return [Reason("", None, counts=(self.root.positives, self.root.negatives))] + [
            Reason(fork.feature, fork.answer(branch), None, (to.positives, to.negatives))
            for fork, branch, to in self.path(features)
        ]

    def render(self, name: str) -> str:
        if self.pruning_level is None:
            lines = [f"{name}: too few examples for a tree"]
        else:
            lines = [f"{name}: pruning level {self.pruning_level}, threshold {self.threshold:.2f}"]
        for depth, parent, branch, node in self.root.walk():
            test = f"{_condition(parent.fork, branch)} " if parent and parent.fork else ""
            verdict = "" if node.children else " yes" if node.share >= self.threshold else " no"
            counts = f"({node.positives} pos, {node.negatives} neg)"
            lines.append(f"{'|  ' * depth}{test}{counts}{verdict}")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        # A flat list, since a chain of sparse features is deeper than JSON readers allow.
        nodes = []
        for depth, _, branch, node in self.root.walk():
            row: list[Any] = [depth, branch, node.positives, node.negatives]
            if fork := node.fork:
                row += [fork.feature, list(fork.cuts), list(fork.common)]
            nodes.append(row)
        return {"pruning_level": self.pruning_level, "threshold": self.threshold, "nodes": nodes}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Tree":
        path: list[Node] = []
        for depth, branch, positives, negatives, *asked in data["nodes"]:
            del path[depth:]
            node = Node.counted(positives, negatives, path[-1].share if path else PRIOR)
            if asked:
                feature, cuts, common = asked
                node.fork = Fork(feature, tuple(cuts), tuple(common))
            if path:
                path[-1].children[branch] = node
            path.append(node)
        return cls(path[0], data["pruning_level"], data["threshold"])


def _condition(fork: Fork, branch: Branch) -> str:
    answer = fork.answer(branch)
    if answer is None:
        return f"no {fork.feature}"
    if answer is True:
        return fork.feature
    is_open_range = fork.cuts and branch in (0, len(fork.cuts))
    return f"{fork.feature} {answer}" if is_open_range else f"{fork.feature} = {answer}"
