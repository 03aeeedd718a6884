"""The concept dictionary: a file of extraction patterns, learned or written, one a line."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.jsonl import parse_line
from spacy_wrapup.mentions.labels import Labels, head_of
from spacy_wrapup.mentions.reading import Reading
from spacy_wrapup.model import stored
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.names import choices
from spacy_wrapup.model.nodes import WRITTEN, ConceptNode
from spacy_wrapup.model.records import Place
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.model.slots import Slot

Entry = dict[str, Any]
# A place in characters, and its head word.
Found = tuple[Place, int]

_SOURCES = ("pattern", "keyword", "svo", "spans", "entity")
_FIELDS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("slot", *_SOURCES, "label", "role", "value"), str),
    "confidence": (int, float),
    "weight": (int, float),
    # Of the training words that had a learned pattern, how many headed a value of the slot.
    **dict.fromkeys(("right", "of"), int),
    "never": bool,
}
# What a person writes down is usually right, but a pattern also fits what they did not mean.
_DEFAULT_CONFIDENCE = 0.9


def read_entries(lines: Iterable[bytes], source: str | Path, schema: Schema) -> list[Entry]:
    placed = ((f"{source}, line {number}", line) for number, line in enumerate(lines, 1))
    return [
        checked(parse_line(line, place), place, schema) for place, line in placed if line.strip()
    ]


def checked(entry: Any, place: str, schema: Schema) -> Entry:
    def refuse(problem: str) -> WrapupError:
        return WrapupError(f"{place}: {problem}")

    if not isinstance(entry, dict) or "slot" not in entry or not entry.keys() & _SOURCES:
        raise refuse(f'an entry needs a "slot", such as "type.name", and one of {_SOURCES}.')
    for name, value in entry.items():
        if name not in _FIELDS:
            raise refuse(f"entries have no field {name!r}. {choices(name, _FIELDS)}")
        if not isinstance(value, _FIELDS[name]) or value == "":
            raise refuse(f"{name} cannot be {json.dumps(value)}. See the dictionary's format.")
    slots = {slot.label: slot for slot in schema.slots() if not slot.is_pointer}
    if (slot := slots.get(entry["slot"])) is None:
        raise refuse(f"no slot {entry['slot']!r} takes words. {choices(entry['slot'], slots)}")
    if slot.is_closed and entry.get("value") not in slot.values:
        raise refuse(f'give the closed "value" that it stands for: one of {list(slot.values)}.')
    if "svo" in entry and entry.get("role") not in ("subject", "object"):
        raise refuse('an "svo" entry needs a "role": "subject" or "object".')
    if "weight" in entry and not ("pattern" in entry and slot.is_open):
        raise refuse('only a learned "pattern" has a weight. Give a "confidence" instead.')
    if not 0 <= entry.get("confidence", 0) <= 1:
        raise refuse("confidence is between 0 and 1.")
    return entry


class Dictionary:
    def __init__(self, schema: Schema, entries: Iterable[Entry] = ()) -> None:
        self.entries, self._language = list(entries), schema.language
        self._slots = {slot.label: slot for slot in schema.slots()}
        self._written = [entry for entry in self.entries if "weight" not in entry] + [
            {"slot": slot.label, "keyword": keyword, "value": value}
            for slot in schema.slots()
            for value, keywords in slot.values.items()
            for keyword in keywords
        ]
        columns = [slot.label for slot in Labels(schema).slots]
        learned = [entry for entry in self.entries if "weight" in entry]
        self._row_of = {p: n for n, p in enumerate(dict.fromkeys(e["pattern"] for e in learned), 1)}
        self._weights = np.zeros((len(self._row_of) + 1, len(columns)), dtype=np.float32)
        for entry in learned:
            place = self._row_of[entry["pattern"]], columns.index(entry["slot"])
            self._weights[place] = entry["weight"]

    def to_bytes(self) -> bytes:
        return "".join(json.dumps(entry) + "\n" for entry in self.entries).encode()

    @property
    def needs_parse(self) -> bool:
        """Whether only a parse can tell where some written entry finds its values."""
        return any("keyword" not in entry and not entry.get("never") for entry in self._written)

    def keyword_places(self, readable: str) -> list[Place]:
        keywords = {entry["keyword"] for entry in self._written if "keyword" in entry}
        locator = Locator(readable if keywords else "")
        return [place for words in keywords for place in locator.keyword(words, self._language)]

    def weigh(self, patterns: list[tuple[str, ...]]) -> np.ndarray:
        """For each word and open slot, the sum of the learned weights of the word's patterns."""
        totals = np.zeros((len(patterns), self._weights.shape[1]), dtype=np.float32)
        words = [word for word, names in enumerate(patterns) for _ in names]
        rows = [self._row_of.get(name, 0) for names in patterns for name in names]
        np.add.at(totals, words, self._weights[rows])
        return totals

    def apply(self, reading: Reading, learned: list[ConceptNode]) -> list[ConceptNode]:
        """The learned nodes, with those that written entries add and without those they forbid."""
        nodes: dict[tuple[str, Place, str], ConceptNode] = {}
        # Parts of one date or amount have all become the whole. The likeliest speaks for them.
        for node in sorted(learned, key=lambda node: -node.confidence):
            if known := nodes.get(node.identity):
                node = known._replace(
                    confidence=min(round(known.confidence + node.confidence, 4), 1.0)
                )
            nodes[node.identity] = node
        forbidden = set()
        finder = _Finder(reading)
        for entry in self._written:
            slot, name = self._slots[entry["slot"]], _name(entry)
            confidence = float(entry.get("confidence", _DEFAULT_CONFIDENCE))
            value = entry["value"] if slot.is_closed else None
            for span, head in finder.find(entry):
                node = reading.node(slot, span, head, confidence, value=value, found_by=(name,))
                if entry.get("never"):
                    forbidden.add((node.label, node.head))
                    continue
                known = nodes.get(node.identity, node)
                nodes[node.identity] = known._replace(
                    patterns=tuple(dict.fromkeys((name, *known.patterns))),
                    confidence=max(confidence, known.confidence),
                    scores={**known.scores, WRITTEN: max(confidence, known.scores.get(WRITTEN, 0))},
                )
        kept = [node for node in nodes.values() if (node.label, node.head) not in forbidden]
        kept.sort(key=lambda node: (node.place[0], -node.place[1], node.label, node.value))
        return list(_without_inner_keywords(kept, self._slots))


class _Finder:
    """Where in one document each kind of entry applies."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._locator: Locator | None = None
        self._words_of: dict[str, list[int]] = defaultdict(list)

    def find(self, entry: Entry) -> Iterator[Found]:
        tokens = self.reading.tokens
        for span in self._spans(entry):
            if words := tokens.covering(*span):
                head = head_of(tokens, words)
                if entry.get("entity", tokens.ent_types[head]) == tokens.ent_types[head]:
                    yield span, head

    def _spans(self, entry: Entry) -> list[Place]:
        doc, tokens = self.reading.doc, self.reading.tokens
        if "keyword" in entry:
            self._locator = self._locator or Locator(tokens.readable)
            return self._locator.keyword(entry["keyword"], tokens.language)
        if "pattern" in entry:
            if not self._words_of:
                for word, names in enumerate(self.reading.patterns):
                    for name in names if tokens.pos[word] != "PRON" else ():
                        self._words_of[name].append(word)
            phrases = (
                tokens.grammar.phrase(tokens, word) for word in self._words_of[entry["pattern"]]
            )
            return [(tokens.starts[words[0]], tokens.ends[words[-1]]) for words in phrases]
        if "svo" in entry:
            matches = doc.user_data.get(stored.MATCHES, ())
            arguments = (m[entry["role"]] for m in matches if m["pattern"] == entry["svo"])
            return [(argument[0], argument[1]) for argument in arguments if argument]
        spans = doc.spans.get(entry["spans"], ()) if "spans" in entry else doc.ents
        return [(s.start_char, s.end_char) for s in spans if entry.get("label") in (None, s.label_)]


def _name(entry: Entry) -> str:
    source = next(source for source in _SOURCES if source in entry)
    return entry[source] if source == "pattern" else f"{source}-{entry[source]}"


def _without_inner_keywords(
    nodes: list[ConceptNode], slots: dict[str, Slot]
) -> Iterator[ConceptNode]:
    """Within one closed slot, "deep-UV" leaves no separate "UV"."""
    outer: dict[str, ConceptNode] = {}
    for node in nodes:
        if slots[node.label].is_closed and WRITTEN in node.scores:
            last = outer.get(node.label)
            if last and node.place[1] <= last.place[1] and node.place != last.place:
                continue
            outer[node.label] = node
        yield node
