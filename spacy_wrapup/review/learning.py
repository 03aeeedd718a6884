"""Trains again as documents are confirmed, and decides which pipeline drafts."""

from contextlib import closing
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.atomic import is_empty
from spacy_wrapup.model.records import Record
from spacy_wrapup.review import jobs
from spacy_wrapup.review.drafting import Drafter
from spacy_wrapup.review.figures import judge, total
from spacy_wrapup.review.jobs import Pipeline, Recipe
from spacy_wrapup.review.processes import Worker
from spacy_wrapup.review.work import GIVEN


class Learner:
    def __init__(self, drafter: Drafter, recipe: Recipe, model: str | None, every: int) -> None:
        self.drafter, self.session = drafter, drafter.session
        self.recipe, self.model, self.every = recipe, model, every
        # The newest training: its number, its keys' revisions, and whether its pipeline drafts.
        self.last: dict[str, Any] = self.session.file.setting("training", {})
        self._tried: dict[str, str] = self.last.get("revisions", {})
        self.is_wanted = self.is_training = False
        self.error: str | None = None

    def begin(self) -> None:
        """Take up the pipeline that an earlier session left, or the given one, or make one."""
        folder, session = self.recipe.folder, self.session
        if session.file.setting("folder") != str(folder.resolve()):
            if not is_empty(folder):
                raise WrapupError(
                    f"{folder} exists, and this review did not write it. Name another folder "
                    "for the newest pipeline with --save-to."
                )
            session.file.keep_setting("folder", str(folder.resolve()))
        if self.last.get("drafts") and self.model in (None, self.last["model"]):
            try:
                self.drafter.use(Pipeline(str(folder), self.last["number"], self.recipe.code))
                return
            except WrapupError:
                # It was deleted, or the schema has changed. The keys can make another.
                self.is_wanted = True
        if self.model:
            self.drafter.use(Pipeline(self.model, GIVEN, self.recipe.code))
        elif session.earlier_keys or session.schema.has_questions:
            self.is_wanted = True

    def request(self) -> None:
        with self.session.lock:
            self.is_wanted = True
            self.session.lock.notify_all()

    def status(self) -> dict[str, Any]:
        pipeline = self.drafter.pipeline
        return {
            "busy": self.is_training or self._is_due(),
            "error": self.error,
            "pipeline": pipeline and pipeline.number,
            "keys": self.last.get("keys"),
            "outdone": self.last.get("outdone"),
            "until": max(self.every - self._unlearned(), 0) if self.every else None,
            "folder": str(self.recipe.folder),
        }

    def run(self) -> None:
        session = self.session
        while True:
            with session.lock:
                session.lock.wait_for(lambda: session.is_closed or self._is_due())
                if session.is_closed:
                    return
                self.is_wanted, self.is_training, self.error = False, True, None
                keys, self._tried = session.keys(), self._revisions()
            try:
                # A new process each time gives its memory back.
                with closing(Worker()) as worker:
                    out_of_fold = worker.call(jobs.train, self.recipe, session.schema, keys)
                self._take_up(len(keys), out_of_fold)
            except (WrapupError, OSError) as error:
                self.error = str(error)
            self.is_training = False

    def _take_up(self, keys: int, out_of_fold: dict[str, list[Record]]) -> None:
        number, outdone = self.last.get("number", GIVEN) + 1, self._outdone(out_of_fold)
        if not outdone:
            self.drafter.use(Pipeline(str(self.recipe.folder), number, self.recipe.code))
        last = {"number": number, "keys": keys, "revisions": self._tried, "model": self.model}
        self.last = last | {"drafts": not outdone, "outdone": outdone}
        self.session.file.keep_setting("training", self.last)

    def _outdone(self, out_of_fold: dict[str, list[Record]]) -> list[float] | None:
        """The F1 of the given pipeline and of the new one, if the first is the better.

        Without its keys, a few corrected documents would replace all that it had learned.
        """
        session, pipeline = self.session, self.drafter.pipeline
        if session.earlier_keys or (pipeline and pipeline.number != GIVEN):
            return None
        with session.lock:
            pairs = [
                (key, draft.records, out_of_fold[id])
                for id, key in session.output.keys.items()
                if id in session.documents and id in out_of_fold
                if (draft := session.draft_of(id)) and draft.pipeline == GIVEN
            ]
            has_given = pipeline or any(d.pipeline == GIVEN for d in session.drafts.values())
        given = total(judge(session.schema, key, draft) for key, draft, _ in pairs).f1
        new = total(judge(session.schema, key, ours) for key, _, ours in pairs).f1
        return [given, new] if has_given and (given > new or not pairs) else None

    def _is_due(self) -> bool:
        return self.is_wanted or 0 < self.every <= self._unlearned()

    def _unlearned(self) -> int:
        return len(self._revisions().items() - self._tried.items())

    def _revisions(self) -> dict[str, str]:
        return {id: w.revision for id, w in self.session.work.items() if w.state == "confirmed"}
