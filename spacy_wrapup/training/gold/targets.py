"""What the concept scorers should say of each word, sentence and document, read off the gold."""

import numpy as np

from spacy_wrapup.mentions.labels import Labels, head_of
from spacy_wrapup.model.records import Place
from spacy_wrapup.text.tokens import Tokens
from spacy_wrapup.training.gold.located import Gold


class Targets:
    """Arrays with a column a label, holding 1, 0, or -1 where the gold does not tell."""

    def __init__(self, tokens: Tokens, gold: Gold, labels: Labels) -> None:
        width, first_cue = len(labels.names), len(labels.slots)
        # The head words of values. Under a cue: whether the value's record is of that kind.
        self.words = np.zeros((len(tokens), width), dtype=np.int8)
        self.words[:, first_cue:] = -1
        self.sentences = np.zeros((len(tokens.sentence_bounds) - 1, width), dtype=np.int8)
        # With a last column for whether it has any record.
        self.document = np.zeros((1, width + 1), dtype=np.int8)
        self.document[0, -1] = bool(gold.records)
        # The right first and last words, for each head word and column.
        self.extents: dict[tuple[int, int], set[tuple[int, int]]] = {}

        column_of = {name: column for column, name in enumerate(labels.names)}
        for value in gold.open:
            column = column_of[value.slot.label]
            self.document[0, column] = 1
            doubtful = (
                [] if value.slot.label in gold.per_mention else [*value.everywhere, *value.near]
            )
            for head, _ in _heads(tokens, doubtful):
                self.words[head, column] = self.words[head, column] or -1
            for head, words in _heads(tokens, value.places):
                self.words[head, column] = self.sentences[tokens.sentences[head], column] = 1
                self.extents.setdefault((head, column), set()).add((words[0], words[-1]))

        for record in gold.records.values():
            cues = [(n, cue) for n, cue in enumerate(labels.cues) if cue[0].record == record.type]
            heads = [head for head, _ in _heads(tokens, gold.places(record))] if cues else []
            for number, (slot, member) in cues:
                column = first_cue + number
                held = any(member in v.wordings for v in record.values(slot.name))
                self.words[heads, column] = np.maximum(self.words[heads, column], held)
                if held:
                    self.document[0, column] = 1
                    self.sentences[[tokens.sentences[head] for head in heads], column] = 1
                    if not heads:
                        self.sentences[self.sentences[:, column] == 0, column] = -1


def _heads(tokens: Tokens, places: list[Place]) -> list[tuple[int, range]]:
    covered = (tokens.covering(*place) for place in places)
    return [(head_of(tokens, words), words) for words in covered if words]
