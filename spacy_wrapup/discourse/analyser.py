"""The stages in their order, and the policy for their output."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from spacy_wrapup.discourse.choosing import DENIED, REPEATED, Policy
from spacy_wrapup.discourse.stage import Stage
from spacy_wrapup.discourse.stages.attaching import Attach
from spacy_wrapup.discourse.stages.classifying import Classify
from spacy_wrapup.discourse.stages.defaulting import Default
from spacy_wrapup.discourse.stages.filtering import Filter
from spacy_wrapup.discourse.stages.inferring import Infer
from spacy_wrapup.discourse.stages.linking import Link
from spacy_wrapup.discourse.stages.merging import Merge
from spacy_wrapup.discourse.stages.splitting import Split
from spacy_wrapup.discourse.stages.verifying import Verify
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.features.templates import known_templates
from spacy_wrapup.learners.saved import model_from_dict
from spacy_wrapup.model.candidates import Candidates, Discourse

_PAIR = ("first.v1", "second.v1", "between.v1")
# What pipelines of format 1, which name no templates, were trained on. This never changes.
_FIRST_TEMPLATES: dict[type[Stage], tuple[str, ...]] = {
    Filter: ("referent.v1", "referent-in-slot.v1", "node.v1", "company.v1"),
    Merge: (*_PAIR, "likeness.v1"),
    Attach: (*_PAIR, "host.v1", "guest.v1"),
    Link: (*_PAIR, "nearness.v1"),
    Split: (*_PAIR, "source.v1", "pointers.v1"),
    Infer: ("record.v1", "fit.v1", "orphan.v1"),
    Default: ("record.v1", "fit.v1", "surroundings.v1"),
    Verify: ("standing.v1", "contests.v1", "mention.v1"),
}
# What training uses now.
_TEMPLATES: dict[type[Stage], tuple[str, ...]] = {**_FIRST_TEMPLATES, Classify: ("category.v1",)}
_POOLING = ("same-value.v1", "place.v1")
_BY_PARSE = {Filter: ("overlap.v1",), Link: ("syntax.v1",)}
_FOR_QUESTIONS = {
    Filter: "answer.v1",
    Merge: "answers-together.v1",
    Link: "answer-link.v1",
    Classify: "answer-category.v1",
}
_KINDS = {kind.name: kind for kind in _TEMPLATES}
# Enough for the paper's deepest schema: equipment, its process, and that one's capability.
_GENERATIONS_INFERRED = 3


def untrained_stages(pooling: bool = False, questions: bool = False) -> list[Stage]:
    """`pooling` is for gold in which one value stands for all the mentions that give it."""
    templates = {**_TEMPLATES, Filter: _TEMPLATES[Filter] + _POOLING * pooling}
    if questions:
        templates |= {kind: (*templates[kind], own) for kind, own in _FOR_QUESTIONS.items()}
    rounds = range(1, _GENERATIONS_INFERRED + 1)
    again = [(name, round) for round in rounds for name in ("infer", "link", "split")]
    order = [(name, 0) for name in ("filter", "merge", "attach", "link", "split")]
    order += *again, ("classify", 0), ("default", 0), ("verify", 0)
    return [_KINDS[name](templates[_KINDS[name]], round) for name, round in order]


def by_parse(stage: Stage) -> Stage:
    """With the templates that weigh a sentence's parse closely. English is spared their time."""
    return replace(stage, templates=stage.templates + _BY_PARSE.get(type(stage), ()))


@dataclass(frozen=True)
class Analyser:
    stages: list[Stage] = field(default_factory=untrained_stages)
    policy: Policy = field(default_factory=Policy)

    def run(self, discourse: Discourse) -> Scene:
        scene = Scene(discourse, Candidates())
        for stage in self.stages:
            scene = Scene(discourse, stage.run(scene))
        return scene

    def to_dict(self) -> dict[str, Any]:
        stages = [{**vars(s), "name": s.name, "model": s.model.to_dict()} for s in self.stages]
        return {"policy": asdict(self.policy), "stages": stages}

    @classmethod
    def from_dict(cls, data: dict[str, Any], version: int) -> "Analyser":
        data, stages = _from_format_1(data) if version == 1 else data, []
        for saved in data["stages"]:
            model, templates = model_from_dict(saved["model"]), known_templates(saved["templates"])
            stages.append(
                _KINDS[saved["name"]](templates, saved["round"], model, saved["statistics"])
            )
        return cls(stages, Policy(**data["policy"]))


def _from_format_1(data: dict[str, Any]) -> dict[str, Any]:
    """It had no policy but the threshold, and called verifying "review"."""
    *_, last = stages = [{**stage, "statistics": stage["learned"]} for stage in data["stages"]]
    last["name"], model = Verify.name, last["model"]
    by_classifier = [model["trees"]] if model["learner"] == "id3" else []
    if model["learner"] == "boosted":
        by_classifier = [model["item_weights"], model["columns"]["classifiers"]]
    for table in by_classifier:
        for name in list(table):
            table[name.replace("review", Verify.name, 1)] = table.pop(name)
    for stage in stages:
        stage["templates"] = _FIRST_TEMPLATES[_KINDS[stage["name"]]]
    tolerated = [DENIED, REPEATED] if stages[0]["statistics"].get("per mention") else [DENIED]
    return {"stages": stages, "policy": {"threshold": data["threshold"], "tolerated": tolerated}}
