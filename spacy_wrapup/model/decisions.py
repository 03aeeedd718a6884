"""Why a value, a link or a record is in the output, or is not."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from spacy_wrapup.model.records import Place

# True marks a sparse feature, such as an extraction pattern, that is absent when false. A string is
# a member of a closed class, an int a count or a distance, and a float a score.
Features = dict[str, bool | str | int | float]
# Every question has this feature: the answer of a stage that was not trained.
GUESS = "rule of thumb"
# Where the schema has questions, some have this too, which then takes its place.
READERS_GUESS = "reader's guess"


@dataclass(frozen=True)
class Step:
    """One classifier's decision."""

    # "concepts", "filter", "merge", "attach", "link", "split", "infer", "default" or "verify".
    stage: str
    # What was decided, in plain terms.
    question: str
    accepted: bool
    score: float
    # In plain terms: the path with its counts (ID3), or the main contributions (boosted).
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sentence:
    """A reason that a person could repeat."""

    text: str
    # The stretches of the document that it speaks of.
    passages: tuple[Place, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) if self.passages else {"text": self.text}


class Story(NamedTuple):
    # The last one gives the outcome.
    sentences: tuple[Sentence, ...]
    # The numbers behind them.
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Explanation:
    """What became of one value or pointer, reported or passed over."""

    # "type.slot"
    label: str
    # The value, or for a pointer a short description of the record at its far end.
    value: str
    # The id of the output record that holds it, and its place in the slot. None if passed over.
    record: str | None
    index: int | None
    # Where its evidence stands in the text.
    spans: tuple[Place, ...]
    patterns: tuple[str, ...]
    # From the last stage that weighed it.
    score: float
    # A document has hundreds of candidates, and few are ever asked about.
    tell: Callable[[], Story] = field(compare=False, repr=False)

    @property
    def reported(self) -> bool:
        return self.record is not None

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return self._story.sentences

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._story.steps

    @cached_property
    def _story(self) -> Story:
        return self.tell()

    def to_dict(self) -> dict[str, Any]:
        names = "label", "value", "record", "index", "spans", "patterns", "score"
        return {name: getattr(self, name) for name in names} | {
            "sentences": [sentence.to_dict() for sentence in self.sentences],
            "steps": list(map(asdict, self.steps)),
        }
