"""The answer to a question about one document, and its wording as plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy_wrapup.discourse.sentences.phrasing import shortened
from spacy_wrapup.model.decisions import Explanation, Step
from spacy_wrapup.model.records import Place

# The characters on each side of a value that fit a terminal, and how many of its places are quoted.
_CONTEXT, _MOST_PLACES = 45, 2
_LONGEST_PASSAGE = 600


@dataclass(frozen=True)
class Reply:
    """Print it, or read its `explanations`: those reported, then those passed over, best first."""

    text: str = field(repr=False)
    explanations: list[Explanation]
    # How many further candidates were passed over.
    left_out: int = 0
    notes: list[str] = field(default_factory=list)
    # Whether to print the patterns, and each stage's scores.
    details: bool = False

    def to_dict(self) -> dict[str, Any]:
        explanations = [each.to_dict() for each in self.explanations]
        return {
            "text": self.text,
            "explanations": explanations,
            "left_out": self.left_out,
            "notes": self.notes,
        }

    def __str__(self) -> str:
        blocks = [list(self._lines(each)) for each in self.explanations]
        if not blocks and not self.left_out:
            blocks.append(["Nothing is reported. Name a value or a slot to see why not."])
        if self.left_out:
            blocks.append([f"Weaker candidates, not shown: {self.left_out:,}."])
        blocks += [[note] for note in self.notes]
        return "\n\n".join("\n".join(map(_printable, block)) for block in blocks)

    def _lines(self, explanation: Explanation) -> Iterator[str]:
        subject = " = ".join(filter(None, (explanation.label, _squeezed(explanation.value))))
        outcome = f"reported in {explanation.record}" if explanation.reported else "not reported"
        yield f"{subject}: {outcome}"
        passages = [place for sentence in explanation.sentences for place in sentence.passages]
        for start, end in explanation.spans[:_MOST_PLACES]:
            if not any(first <= start and end <= last for first, last in passages):
                yield f"    > {self._in_context(start, end)}"
        for sentence in explanation.sentences:
            yield f"  {sentence.text}"
            for place in sentence.passages:
                yield f"    > {self._marked(place, explanation.spans)}"
        if self.details:
            yield from self._details(explanation)

    def _details(self, explanation: Explanation) -> Iterator[str]:
        if explanation.patterns:
            yield f"  patterns  {', '.join(explanation.patterns)}"
        for step in explanation.steps:
            yield f"  {step.stage:<9} {step.question} {verdict(step)} ({step.score:.2f})"
            yield from (f"{'':14}{reason}" for reason in step.reasons)

    def _marked(self, passage: Place, spans: Sequence[Place]) -> str:
        """With brackets round the first of the spans that is inside it."""
        (first, last), text = passage, self.text
        words = text[first:last]
        for start, end in reversed(spans):
            if first <= start and end <= last and (start, end) != passage:
                words = f"{text[first:start]}[{text[start:end]}]{text[end:last]}"
        return shortened(words, _LONGEST_PASSAGE)

    def _in_context(self, start: int, end: int) -> str:
        before, after = self.text[max(start - _CONTEXT, 0) : start], self.text[end : end + _CONTEXT]
        if start > _CONTEXT:
            before = "..." + before.split(" ", 1)[-1]
        if end + _CONTEXT < len(self.text):
            after = after.rsplit(" ", 1)[0] + "..."
        return _squeezed(f"{before}[{self.text[start:end]}]{after}")


def verdict(step: Step) -> str:
    """Early stages pass doubtful candidates on, as verifying has the last word."""
    if not step.accepted:
        return "No"
    return "Yes" if step.score >= 0.5 or step.stage == "verify" else "Perhaps"


def _printable(line: str) -> str:
    """The line with its control characters spelt out, so that none can drive a terminal."""
    return "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in line)


def _squeezed(words: str) -> str:
    return " ".join(words.split())
