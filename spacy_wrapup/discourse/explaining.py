"""From the decisions that the stages recorded to explanations: sentences, and the steps behind."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from spacy_wrapup.discourse.choosing import Policy, choose
from spacy_wrapup.discourse.output import record_ids
from spacy_wrapup.discourse.sentences.clues import Clues
from spacy_wrapup.discourse.sentences.grounds import grounds
from spacy_wrapup.discourse.sentences.outcomes import Outcomes
from spacy_wrapup.discourse.wording import in_words, scorer_in_words
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.model.candidates import CandidateRecord, CandidateValue
from spacy_wrapup.model.decisions import Explanation, Sentence, Step, Story
from spacy_wrapup.model.records import Record

# A value is weighed against many others for merging; the best few tell the story.
_MOST_MERGES = 2
# A higher threshold nearly always gives fewer values. So many on each side are tried for the rest.
_NEIGHBOURS = 4


def explanations(outcomes: Outcomes, clues: Clues | None = None) -> list[Explanation]:
    """Those reported, then the others, best first."""
    scene, chosen = outcomes.scene, outcomes.chosen
    ids = record_ids(chosen)

    def explain(
        record: CandidateRecord | None, value: CandidateValue, index: int | None
    ) -> Explanation:
        target = scene.records.get(value.target)
        nodes = [founder.node for founder in target.base.values] if target else [value.node]
        return Explanation(
            value.slot.label,
            scene.name(target.id) if target else value.value,
            ids[record.id] if record and index is not None else None,
            index,
            tuple(sorted({p for node in nodes if node for p in node.evidence or [node.place]})),
            value.node.patterns if value.node else (),
            value.score,
            partial(_story, outcomes, clues, record, value),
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


def giving(records: Sequence[Record], scene: Scene, policy: Policy) -> Policy:
    """The policy, with another threshold if only that gives just these records' values."""
    pointers = {slot.label for slot in scene.schema.slots() if slot.is_pointer}
    values = ((f"{r.type}.{slot}", value.value) for r in records for slot, _, value in r.items())
    wanted = Counter((label, "" if label in pointers else _line(words)) for label, words in values)

    def given(threshold: float) -> Counter[tuple[str, str]]:
        chosen = choose(scene, replace(policy, threshold=threshold)).values()
        return Counter((v.slot.label, _line(v.value)) for own in chosen for v in own)

    if given(policy.threshold) == wanted:
        return policy
    scores = sorted({value.score for r in scene.records.values() for value in r.values} | {1.0})
    first = bisect_left(scores, True, key=lambda score: given(score).total() <= wanted.total())
    near = scores[max(first - _NEIGHBOURS, 0) : first + _NEIGHBOURS + 1]
    return next((replace(policy, threshold=own) for own in near if given(own) == wanted), policy)


def _line(words: str) -> str:
    return " ".join(words.split())


def _story(
    outcomes: Outcomes, clues: Clues | None, record: CandidateRecord | None, value: CandidateValue
) -> Story:
    steps = list(_steps(outcomes, value))
    is_reported = record is not None and value in outcomes.chosen.get(record, ())
    company: Sequence[CandidateValue] = ()
    if record is None:
        endings = [outcomes.dropped(value)]
        is_overruled = all(step.accepted for step in steps if step.stage not in ("merge", "split"))
    else:
        endings = [outcomes.against_threshold(value.score)]
        endings += filter(None, [outcomes.overruling(record, value)])
        is_overruled = len(endings) > 1
        company = outcomes.chosen[record] if is_reported else record.base.values
    if is_overruled:
        steps.append(Step("verify", "Is it reported?", is_reported, value.score, (endings[-1],)))
    sentences = grounds(outcomes.scene, value, company, is_reported, clues)
    return Story((*sentences, *map(Sentence, endings)), tuple(steps))


def _steps(outcomes: Outcomes, value: CandidateValue) -> Iterator[Step]:
    if node := value.node:
        scores = (scorer_in_words(*each) for each in node.scores.items() if "=" not in each[0])
        question = f"Could {value.value!r} fill {value.slot.label}?"
        yield Step("concepts", question, True, node.confidence, tuple(scores))
    merges = sorted((d for d in value.decisions if d.stage == "merge"), key=lambda d: -d.score)
    dropped, threshold = set(map(id, merges[_MOST_MERGES:])), outcomes.policy.threshold
    for decision in (own for own in value.decisions if id(own) not in dropped):
        question, accepted = decision.wording, decision.accepted
        if decision.stage == "verify":
            bar = f"{threshold:.2f}" if threshold == outcomes.stated else "as in these records"
            question, accepted = f"{question} (threshold {bar})", decision.score >= threshold
        reasons = tuple(map(in_words, decision.reasons()))
        yield Step(decision.stage, question, accepted, decision.score, reasons)
