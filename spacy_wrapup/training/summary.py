"""What training tells the user: how good the result is, and what held it back."""

from dataclasses import dataclass, field

from rich.console import Console

from spacy_wrapup.discourse.analyser import Analyser
from spacy_wrapup.model.records import Document
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.scores import Scores
from spacy_wrapup.training.gold.located import Gold

# With fewer examples, a classifier's own weights hardly move from the shared ones.
_FEW = 5
# As many as fit on a screen.
_MOST_LISTED = 8
# An F1 near the agreement of two coders; examples enough to measure a gain on; a gain past noise.
_GOOD, _PLENTY, _CLEAR_GAIN = 0.95, 50, 0.02


def in_words(counts: Counts) -> str:
    return f"precision {counts.precision:.1%}, recall {counts.recall:.1%}, F1 {counts.f1:.1%}"


@dataclass
class Summary:
    schema: Schema
    analyser: Analyser
    golds: list[Gold] = field(default_factory=list)
    # How many documents had no words, and how many the reader drafted records for.
    blank: int = 0
    drafted: int = 0
    # The training documents' records, each from models that did not see it, and their scores.
    out_of_fold: list[Document] = field(default_factory=list)
    scores: Scores | None = None
    # The positive and negative examples of each classifier.
    examples: dict[str, tuple[int, int]] = field(default_factory=dict)
    # By slot: what twice the examples added to its scorer's average precision.
    gains: dict[str, float] = field(default_factory=dict)

    def not_found(self) -> list[str]:
        return [
            f"{gold.document.id}: {own.slot.label} {own.value.value!r}"
            for gold in self.golds
            for own in gold.open
            if not own.places
        ]

    def fallbacks(self) -> dict[str, list[str]]:
        """The classifiers that could not be learned on their own, by the reason."""
        counts = self.examples
        # A classifier is named by its stage, its slot, and perhaps a value.
        taught = [f"{name.partition(' ')[2]} " for name, pair in counts.items() if any(pair)]
        unseen = [
            f"{'link' if slot.to else 'filter'} {slot.label}"
            for slot in self.schema.slots()
            if not (slot.ask or any(name.startswith(f"{slot.label} ") for name in taught))
        ]
        return {
            "have no examples, and never say yes": unseen,
            "have examples of one class only, and lean to that class": [
                name for name, (yes, no) in counts.items() if bool(yes) != bool(no)
            ],
            f"have under {_FEW} examples of a class, and fall back on wider statistics": [
                name for name, pair in counts.items() if 0 < min(pair) < _FEW
            ],
        }

    def slot_lines(self) -> list[str]:
        """For each slot: how it is learned, how well, and whether more examples would help."""
        lines = []
        for slot in self.schema.slots():
            if not self.scores:
                unasked = "has no question and no keys, so only keywords and entries fill it."
                how = f'asks "{slot.ask}"' if slot.ask else unasked
                lines.append(f"{slot.label}: {f'{slot.how_learned()}.' if self.drafted else how}")
                continue
            counts = self.scores.per_slot[slot.label]
            score = f"F1 {counts.f1:.0%} on {counts.gold:,} values"
            lines.append(
                f"{slot.label}: {slot.how_learned()}. {score}. {self._advice(slot, counts)}"
            )
        return lines

    def _advice(self, slot: Slot, counts: Counts) -> str:
        if counts.f1 >= _GOOD:
            return "It needs no more examples."
        values = [own for gold in self.golds for own in gold.open if own.slot is slot]
        missing = sum(not own.places for own in values)
        if missing > (counts.gold - counts.correct) / 2:
            return f"More examples will not help much: {missing:,} values are not in their text."
        gain = self.gains.get(slot.label)
        if counts.gold < _PLENTY or (gain is not None and gain >= _CLEAR_GAIN):
            return "More examples are likely to help."
        return "More examples may help." if gain is None else "More examples would help little."

    def text(self, most: int | None = None) -> str:
        def listed(items: list[str]) -> list[str]:
            more = len(items) - len(items[:most])
            return [f"  {item}" for item in items[:most]] + [f"  and {more} more"] * bool(more)

        drafts = f" and on the reader's drafts for {self.drafted}" * bool(self.drafted)
        lines = [f"Trained on {len(self.golds)} documents{drafts}."]
        if self.scores:
            lines.append(
                f"Out of fold: {in_words(self.scores.overall)}, "
                f"at the confidence threshold {self.analyser.policy.threshold:.2f}."
            )
            lines += ["That is a little high, as those keys also shaped the drafts."] * bool(drafts)
        else:
            lines.append("With no keys, nothing was scored. `wrapup review` is a way to make some.")
        if self.blank:
            lines.append(f"{self.blank} documents have no words, and were left out.")
        lines += listed(self.slot_lines())
        for reason, names in self.fallbacks().items():
            if names and self.examples:
                lines += [f"{len(names)} classifiers {reason}:", *listed(names)]
        if missing := self.not_found():
            # The whole summary is saved with the pipeline, which must not hold them.
            lines += [f"{len(missing)} key values were not found in their text:"]
            lines += listed(missing) if most else ["  `wrapup check` lists them."]
        return "\n".join(lines) + "\n"

    def trees(self) -> str:
        """The ID3 trees with their counts, if that is the learner."""
        models = (stage.model for stage in self.analyser.stages)
        return "\n\n".join(model.render() for model in models if hasattr(model, "render"))

    def show(self) -> None:
        Console().out(self.text(_MOST_LISTED), end="", highlight=False)
