"""The stages in their order, and the threshold for their output."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from spacy_wrapup.discourse.stage import Stage
from spacy_wrapup.discourse.stages.attaching import Attach
from spacy_wrapup.discourse.stages.defaulting import Default
from spacy_wrapup.discourse.stages.filtering import Filter
from spacy_wrapup.discourse.stages.inferring import Infer
from spacy_wrapup.discourse.stages.linking import Link
from spacy_wrapup.discourse.stages.merging import Merge
from spacy_wrapup.discourse.stages.reviewing import Review
from spacy_wrapup.discourse.stages.splitting import Split
from spacy_wrapup.discourse.story import Story

STAGES = {kind.name: kind for kind in (Filter, Merge, Attach, Link, Split, Infer, Default, Review)}
_GENERATIONS_INFERRED = 3
_LEARNERS = {"boosted": "boosted", "id3": "id3.learner", "untrained": "untrained"}


def untrained_stages() -> list[Stage]:
    rounds = range(1, _GENERATIONS_INFERRED + 1)
    again = [kind(number) for number in rounds for kind in (Infer, Link, Split)]
    return [Filter(), Merge(), Attach(), Link(), Split(), *again, Default(), Review()]


@dataclass
class Analyser:
    stages: list[Stage] = field(default_factory=untrained_stages)
    threshold: float = 0.3

    def run(self, story: Story) -> Story:
        for stage in self.stages:
            stage.run(story)
        return story

    def to_dict(self) -> dict[str, Any]:
        return {
            "threshold": self.threshold,
            "stages": [
                {"name": s.name, "round": s.round, "learned": s.learned, "model": s.model.to_dict()}
                for s in self.stages
            ],
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Analyser":
        stages: list[Stage] = []
        for saved in data["stages"]:
            stage = STAGES[saved["name"]](saved["round"])
            stage.learned = saved["learned"]
            learner = import_module("spacy_wrapup.learners." + _LEARNERS[saved["model"]["learner"]])
            stage.model = learner.from_dict(saved["model"])
            stages.append(stage)
        return cls(stages, data["threshold"])
