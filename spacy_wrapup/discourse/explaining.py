"""From the decisions that a story recorded to explanations in plain terms."""

from spacy_wrapup.discourse.output import choose, record_ids
from spacy_wrapup.discourse.story import Decision, Draft, Fill, Story, named
from spacy_wrapup.discourse.wording import in_words, scorer_in_words
from spacy_wrapup.model.decisions import Explanation, Step

_MOST_MERGES = 2
# A no from these leaves a value where it is, and rules nothing out.
_ARRANGING = ("merge", "split")


def explanations(story: Story, threshold: float) -> list[Explanation]:
    chosen = choose(story, threshold)
    ids = record_ids(chosen)
    # A mention that lost to another of its referent has the same label and words.
    places = {(f.slot.label, f.words): f for fills in chosen.values() for f in fills if f.node}
    steps: dict[int, Step] = {}

    def explain(draft: Draft | None, fill: Fill, index: int | None) -> Explanation:
        told = [_found(fill)] if fill.node else []
        for decision in _telling(fill.decisions):
            if id(decision) not in steps:
                steps[id(decision)] = _step(decision, threshold)
            told.append(steps[id(decision)])
        if index is not None and fill.score < threshold:
            told.append(_needed(fill))
        elif index is None and all(step.accepted or step.stage in _ARRANGING for step in told):
            told.append(_lost(draft in chosen, fill, places.get((fill.slot.label, fill.words))))
        return Explanation(
            fill.slot.label,
            named(fill.target) if fill.target else fill.value,
            ids[draft] if draft and index is not None else None,
            index,
            _spans(fill),
            fill.node.patterns if fill.node else (),
            tuple(told),
        )

    reported = [
        explain(draft, fill, [f for f in fills if f.slot is fill.slot].index(fill))
        for draft, fills in chosen.items()
        for fill in fills
    ]
    others = [(d, f) for d in story.drafts for f in d.fills if f not in chosen.get(d, ())]
    passed_over = sorted([*others, *story.passed_over], key=lambda pair: -pair[1].score)
    return reported + [explain(draft, fill, None) for draft, fill in passed_over]


def _telling(decisions: tuple[Decision, ...]) -> list[Decision]:
    """A fill is weighed against many others for merging; the best few tell the story."""
    merges = sorted((d for d in decisions if d.stage == "merge"), key=lambda d: -d.score)
    dropped = {id(decision) for decision in merges[_MOST_MERGES:]}
    return [decision for decision in decisions if id(decision) not in dropped]


def _found(fill: Fill) -> Step:
    assert fill.node
    scores = (scorer_in_words(*each) for each in fill.node.scores.items() if "=" not in each[0])
    question = f"Could {fill.value!r} fill {fill.slot.label}?"
    return Step("concepts", question, True, fill.node.confidence, tuple(scores))


def _needed(fill: Fill) -> Step:
    slot = "a required slot" if fill.slot.required else "the key slot"
    reason = f"the record is reported, and {slot} keeps its best value whatever the score"
    return Step("review", "Is it needed all the same?", True, fill.score, (reason,))


def _lost(record_is_reported: bool, fill: Fill, rival: Fill | None) -> Step:
    if rival is not None and rival.value != fill.value:
        reason = f"another mention of the same thing scored higher: {rival.value!r}"
    elif rival is not None:
        reason = "it is reported once already, by another mention or in another record"
    elif record_is_reported:
        reason = "the slot has a better value, or the record that it points to is not reported"
    else:
        reason = "it belongs to no record that is reported"
    return Step("review", "Is it the one to report?", False, fill.score, (reason,))


def _step(decision: Decision, threshold: float) -> Step:
    reasons = tuple(map(in_words, decision.model.explain(decision.instance)))
    if decision.stage != "review":
        return Step(decision.stage, decision.wording, decision.accepted, decision.score, reasons)
    wording = f"{decision.wording} (threshold {threshold:.2f})"
    return Step(decision.stage, wording, decision.score >= threshold, decision.score, reasons)


def _spans(fill: Fill) -> tuple[tuple[int, int], ...]:
    nodes = [member.node for member in fill.target.members] if fill.target else [fill.node]
    return tuple(sorted({(node.start, node.end) for node in nodes if node}))
