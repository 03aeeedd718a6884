"""What a spaCy user does today: stock `ner` with vectors, trained on keys projected on the text.

All finds go into one record. Where records point to each other, each find of a key slot is a
record, and points to the nearest record of a right type. Closed slots take their commonest value.
The epoch, and the pointer slots that are worth filling, are chosen on held-out training documents.

    python -m benchmarks.baseline SCHEMA TRAIN.jsonl OUTPUT.jsonl --test DEV.jsonl [--first 100]
    python -m benchmarks.baseline SCHEMA ALL.jsonl OUTPUT.jsonl --fold 0
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example, minibatch_by_words
from spacy.util import filter_spans, fix_random_seed
from thinc.api import Optimizer

from spacy_wrapup.acceleration.shortcuts import prepare
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.formats.writing import write_documents
from spacy_wrapup.model.folding import fold
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot
from spacy_wrapup.scoring.counts import Counts
from spacy_wrapup.scoring.scores import Scores, score_documents

FOLDS = 5
HELD_OUT_EVERY = 7
# Training ends after this many epochs with no better score.
PATIENCE = 5
MOST_EPOCHS = 60
BATCH_WORDS = 600
DROPOUT = 0.1


class Baseline:
    def __init__(self, schema: Schema, documents: Sequence[Document], vectors: str) -> None:
        fix_random_seed(0)
        self.schema = schema
        self.nlp = spacy.blank("en", vocab=spacy.load(vectors).vocab)
        self.nlp.add_pipe("ner", config={"model": {"tok2vec": {"pretrained_vectors": True}}})
        self.usual = _usual_values(schema, documents)
        self.pointers: Collection[str] = [slot.label for slot in schema.slots() if slot.to]
        self.held_out = documents[::HELD_OUT_EVERY]
        self._train([d for number, d in enumerate(documents) if number % HELD_OUT_EVERY])
        self._choose_pointers()

    def predict(self, documents: Sequence[Document]) -> list[Document]:
        docs = self.nlp.pipe((document.text for document in documents), batch_size=8)
        return [
            Document(document.id, document.text, self._records(doc), reviewed=False)
            for document, doc in zip(documents, docs, strict=True)
        ]

    def _held_out_scores(self) -> Scores:
        return score_documents(self.schema, self.predict(self.held_out), self.held_out)

    def _train(self, documents: Sequence[Document]) -> None:
        examples = [_projected(self.nlp, self.schema, document) for document in documents]
        optimizer = self.nlp.initialize(lambda: examples)
        prepare(self.nlp)
        ner = self.nlp.get_pipe("ner")
        best_f1, best_epoch, weights = -1.0, 0, b""
        for epoch in range(1, MOST_EPOCHS + 1):
            train_epoch(self.nlp, examples, optimizer)
            f1 = self._held_out_scores().values.f1
            print(f"epoch {epoch}: held-out F1 {100 * f1:.1f}, {time.process_time():.0f} s of CPU")
            if f1 > best_f1 or not best_f1:
                best_f1, best_epoch, weights = f1, epoch, ner.model.to_bytes()
            elif epoch - best_epoch >= PATIENCE:
                break
        ner.model.from_bytes(weights)

    def _choose_pointers(self) -> None:
        """Keep the most precise slots, as many as give the best pointer F1."""
        scores = self._held_out_scores()
        counts = scores.per_slot
        ranked = sorted(self.pointers, key=lambda label: -counts[label].precision)
        totals = accumulate((counts[label] for label in ranked), initial=Counts())
        f1s = [Counts(n.correct, n.predicted, n.found, scores.pointers.gold).f1 for n in totals]
        self.pointers = ranked[: f1s.index(max(f1s))]

    def _records(self, doc: Doc) -> list[Record]:
        finds: dict[str, list[Span]] = defaultdict(list)
        for span in doc.ents:
            finds[span.label_].append(span)
        linked = {
            name for slot in self.schema.slots() if slot.to for name in (slot.record, *slot.to)
        }
        # Each record, with the find that it stands for; None if it stands for the whole document.
        made: list[tuple[Record, Span | None]] = []
        for name, record_type in self.schema.records.items():
            key = record_type.slots[record_type.key]
            anchors = (
                finds[key.label] if name in linked and key.is_open else [None] * bool(doc.ents)
            )
            for anchor in anchors:
                record = Record(f"r{len(made)}", name, dict(self.usual[name]))
                made.append((record, anchor))
                for slot in record_type.slots.values():
                    spans = finds[slot.label]
                    _fill(record, slot, spans if anchor is None else _nearest(anchor, spans))
        for record, anchor in made:
            for slot in self.schema.records[record.type].slots.values():
                if slot.label in self.pointers:
                    _point(record, anchor, slot, made)
        return [record for record, _ in made]


def train_epoch(nlp: Language, examples: list[Example], optimizer: Optimizer) -> None:
    random.shuffle(examples)
    for batch in minibatch_by_words(examples, BATCH_WORDS):
        nlp.update(batch, sgd=optimizer, drop=DROPOUT)


def _projected(nlp: Language, schema: Schema, document: Document) -> Example:
    reference, locator = nlp.make_doc(document.text), Locator(document.text, document.date)
    spans = [
        reference.char_span(*place, label=slot.label, alignment_mode="expand")
        for record in document.records or ()
        for name, _, value in record.items()
        if (slot := schema.slot(record.type, name)).is_open
        for place in slot.places(locator, value)
    ]
    reference.ents = filter_spans(span for span in spans if span is not None)
    return Example(nlp.make_doc(document.text), reference)


def _usual_values(
    schema: Schema, documents: Sequence[Document]
) -> dict[str, dict[str, Value | list[Value]]]:
    """For each record type, the commonest value of each closed slot that is usually filled."""
    usual: dict[str, dict[str, Value | list[Value]]] = defaultdict(dict)
    for slot in schema.slots():
        records = [r for d in documents for r in d.records or () if r.type == slot.record]
        seen = Counter(value.value for record in records for value in record.values(slot.name))
        if slot.is_closed and 2 * seen.total() > len(records):
            value = Value(seen.most_common(1)[0][0])
            usual[slot.record][slot.name] = [value] if slot.many else value
    return usual


def _distance(one: Span, other: Span) -> tuple[int, bool]:
    """Tokens between two finds. At the same distance, the one that follows is nearer."""
    return max(other.start - one.end, one.start - other.end), other.start < one.start


def _nearest(anchor: Span, spans: list[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: _distance(anchor, span))[:1]


def _fill(record: Record, slot: Slot, spans: list[Span]) -> None:
    """Each wording once; a slot that holds one value takes the most frequent."""
    firsts = {fold(span.text): span for span in reversed(spans)}
    ranked = (firsts[words] for words, _ in Counter(fold(s.text) for s in spans).most_common())
    if values := [Value(span.text, start=span.start_char, end=span.end_char) for span in ranked]:
        record.slots[slot.name] = values if slot.many else values[0]


def _point(
    record: Record, anchor: Span | None, slot: Slot, made: list[tuple[Record, Span | None]]
) -> None:
    targets = [
        (other, span) for other, span in made if other.type in slot.to and other is not record
    ]
    if anchor is not None and targets:
        targets = [min(targets, key=lambda target: _distance(anchor, target[1] or anchor))]
    if values := [Value(other.id) for other, _ in targets]:
        record.slots[slot.name] = values if slot.many else values[0]


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the stock ner baseline and predict.")
    for name in ("schema", "train", "output"):
        parser.add_argument(name, type=Path)
    tested = parser.add_mutually_exclusive_group(required=True)
    tested.add_argument("--test", type=Path, help="the documents to predict")
    tested.add_argument("--fold", type=int, choices=range(FOLDS), help="or this fifth of TRAIN")
    parser.add_argument("--first", type=int, help="train on this many documents only")
    parser.add_argument("--vectors", default="en_core_web_md")
    arguments = parser.parse_args()
    schema = read_schema(arguments.schema)
    train = list(read_documents(arguments.train, schema))
    if arguments.test:
        test = list(read_documents(arguments.test, schema))
    else:
        test = train[arguments.fold :: FOLDS]
        train = [d for number, d in enumerate(train) if number % FOLDS != arguments.fold]
    predicted = Baseline(schema, train[: arguments.first], arguments.vectors).predict(test)
    write_documents(arguments.output, predicted, schema, overwrite=True)
    scores = score_documents(schema, predicted, test)
    for name in ("overall", "values", "pointers"):
        print(f"{name}: strict F1 {100 * getattr(scores, name).f1:.2f}")


if __name__ == "__main__":
    main()
