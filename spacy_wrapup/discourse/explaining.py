"""From the decisions that the stages recorded to explanations in plain terms."""

from functools import partial

from spacy_wrapup.discourse.choosing import DENIED, REPEATED, Policy, choose, ruled_out
from spacy_wrapup.discourse.output import record_ids
from spacy_wrapup.discourse.wording import in_words, scorer_in_words
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import CandidateRecord, CandidateValue, Decision
from spacy_wrapup.model.decisions import Explanation, Step

# A value is weighed against many others for merging; the best few tell the story.
_MOST_MERGES = 2
# A no from these leaves a value where it is, and rules nothing out.
_ARRANGING = ("merge", "split")
_DOUBTS = {
    DENIED: "the text denies it, and the training keys do not record such values",
    REPEATED: "a stronger value of the slot says the same in more words, or fewer",
}


def explanations(scene: Scene, policy: Policy) -> list[Explanation]:
    chosen, excluded = choose(scene, policy), ruled_out(scene, policy)
    ids = record_ids(chosen)
    # A mention that lost to another of its referent has the same label and words.
    places = {(v.slot.label, v.words): v for values in chosen.values() for v in values if v.node}
    step = partial(_step, threshold=policy.threshold)

    def explain(
        record: CandidateRecord | None, value: CandidateValue, index: int | None
    ) -> Explanation:
        told = [_found(value)] if value.node else []
        told += map(step, _telling(value.decisions))
        if index is not None and value.score < policy.threshold:
            told.append(_needed(value))
        elif index is None and all(step.accepted or step.stage in _ARRANGING for step in told):
            rival = places.get((value.slot.label, value.words))
            doubt = record and excluded.get((record, value))
            reason = _DOUBTS[doubt] if doubt else _why_lost(record in chosen, value, rival)
            told.append(Step("verify", "Is it the one to report?", False, value.score, (reason,)))
        target = scene.records.get(value.target)
        nodes = [founder.node for founder in target.base.values] if target else [value.node]
        return Explanation(
            value.slot.label,
            scene.name(target.id) if target else value.value,
            ids[record.id] if record and index is not None else None,
            index,
            tuple(sorted({p for node in nodes if node for p in node.evidence or [node.place]})),
            value.node.patterns if value.node else (),
            tuple(told),
        )

    reported = [
        explain(record, value, [v for v in values if v.slot is value.slot].index(value))
        for record, values in chosen.items()
        for value in values
    ]
    others: list[tuple[CandidateRecord | None, CandidateValue]] = [
        *((r, v) for r in scene.records.values() for v in r.values if v not in chosen.get(r, ())),
        *(
            (None, v)
            for v in scene.candidates.passed_over
            if v.target in scene.records or not v.target
        ),
    ]
    others.sort(key=lambda held: -held[1].score)
    return reported + [explain(record, value, None) for record, value in others]


def _telling(decisions: tuple[Decision, ...]) -> list[Decision]:
    merges = sorted((d for d in decisions if d.stage == "merge"), key=lambda d: -d.score)
    dropped = set(map(id, merges[_MOST_MERGES:]))
    return [decision for decision in decisions if id(decision) not in dropped]


def _found(value: CandidateValue) -> Step:
    assert value.node
    scores = (scorer_in_words(*each) for each in value.node.scores.items() if "=" not in each[0])
    question = f"Could {value.value!r} fill {value.slot.label}?"
    return Step("concepts", question, True, value.node.confidence, tuple(scores))


def _needed(value: CandidateValue) -> Step:
    slot = "a required slot" if value.slot.required else "a slot that is always filled"
    reason = f"the record is reported, and {slot} keeps its best value whatever the score"
    return Step("verify", "Is it needed all the same?", True, value.score, (reason,))


def _why_lost(record_is_reported: bool, value: CandidateValue, rival: CandidateValue | None) -> str:
    if rival is not None and rival.value != value.value:
        return f"another mention of the same thing scored higher: {rival.value!r}"
    if rival is not None:
        return "it is reported once already, by another mention or in another record"
    if record_is_reported:
        return "the slot has a better value, or the record that it points to is not reported"
    return "it belongs to no record that is reported"


def _step(decision: Decision, threshold: float) -> Step:
    stage, wording, accepted, score, reasons, _ = decision
    if stage == "verify":
        wording, accepted = f"{wording} (threshold {threshold:.2f})", score >= threshold
    return Step(stage, wording, accepted, score, tuple(map(in_words, reasons())))
