"""Why a value, a link or a record is in the output, or is not."""

from dataclasses import dataclass

# True marks a sparse feature, such as an extraction pattern, that is absent when false. A string is
# a member of a closed class, an int a count or a distance, and a float a score.
Features = dict[str, bool | str | int | float]
# Every question has this feature: the answer of a stage that was not trained.
GUESS = "rule of thumb"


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
class Explanation:
    """The story of one value or pointer, reported or passed over."""

    # "type.slot"
    label: str
    # The value, or for a pointer a short description of the record at its far end.
    value: str
    # The id of the output record that holds it, and its place in the slot. None if passed over.
    record: str | None
    index: int | None
    # Where its evidence stands in the text.
    spans: tuple[tuple[int, int], ...]
    patterns: tuple[str, ...]
    steps: tuple[Step, ...]

    @property
    def reported(self) -> bool:
        return self.record is not None
