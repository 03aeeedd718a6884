"""`wrapup_patterns`: matches of written or learned SVO patterns, and the relevance that follows."""

import json
from collections.abc import Container, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_wrapup.components.base import Annotator
from spacy_wrapup.components.stateful import Stateful
from spacy_wrapup.errors import WrapupError
from spacy_wrapup.formats.documents.texts import decode
from spacy_wrapup.model import stored
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.patterns.bindings import concept_entries
from spacy_wrapup.patterns.classes import Classes, read_classes
from spacy_wrapup.patterns.language import needs_spacy_wordnet, parse_pattern
from spacy_wrapup.patterns.matching import Patterns, chosen_sentences
from spacy_wrapup.patterns.pattern_file import (
    Entry,
    distinct,
    format_entries,
    parse_entries,
    read_entries,
)
from spacy_wrapup.patterns.spacy_wordnet import wordnet_classes
from spacy_wrapup.patterns.triples import Occurrence, find_triples
from spacy_wrapup.patterns.word_model import (
    FirstWordModel,
    TopicModel,
    WordModel,
    common_words,
    document_relevance,
    hashed,
)
from spacy_wrapup.text.tokens import Tokens

PATTERN_FILE = "patterns.txt"


@dataclass(frozen=True)
class PatternMatch:
    pattern: str
    span: Span
    # What the arguments stand for: Acme for "it" in "Acme said it bought", or "the company".
    subject: Span | None
    object: Span | None
    negated: bool
    confidence: float
    start: int
    end: int


class PatternMatcher(Annotator, Stateful):
    def __init__(self, nlp: Language, name: str) -> None:
        self.name = name
        self.classes = read_classes(language=nlp.lang)
        # Arguments only as the parse gives them: for format 1, and for the published rankers.
        self.plain = False
        self.use([])

    def set_up(self, patterns: Any = None, classes: Any = None) -> None:
        """`patterns` are lines of a pattern file, or its path; `classes` is the path of a file."""
        if classes is not None:
            self.classes = read_classes(Path(classes), language=self.classes.language)
        if patterns is not None:
            is_path = isinstance(patterns, str | Path)
            self.use(read_entries(Path(patterns)) if is_path else _parse_lines(patterns))

    def add_patterns(self, patterns: Iterable[str]) -> None:
        self.use(distinct([*self.entries, *_parse_lines(patterns)]), self.word_model)

    def use(self, entries: list[Entry], words: WordModel | None = None) -> None:
        self.entries, self.word_model = entries, words
        self._patterns = Patterns(entries)
        used = (name for e in entries if e.excepted or not e.rejected for name in e.pattern)
        self._from_wordnet = frozenset(filter(needs_spacy_wordnet, used))

    def concept_entries(self, schema: Schema) -> list[dict[str, Any]]:
        """The bindings to this schema's open slots, for the dictionary of `wrapup_concepts`."""
        labels = {slot.label for slot in schema.slots() if slot.is_open}
        return [e for e in concept_entries(self.entries, self.classes) if e["slot"] in labels]

    def triples(
        self, doc: Doc, tokens: Tokens, nouns: Container[str] | None = None
    ) -> list[Occurrence]:
        self.require(doc, stored.SVO, "clauses", "wrapup_svo")
        more = wordnet_classes(doc, tokens, self._from_wordnet)
        return find_triples(tokens, self.classes, more, nouns, self.plain)

    def annotate(self, doc: Doc, tokens: Tokens) -> None:
        triples = self.triples(doc, tokens, self._patterns.nouns)
        if not self.entries:
            raise WrapupError(
                f"{self.name} has no patterns yet. Learn some with `wrapup bootstrap`, or call "
                "this component's add_patterns([...])."
            )
        matches = self._patterns.find(tokens, triples)
        matched = [(tokens.sentences[m.verb], m.entry.pattern, m.entry.confidence) for m in matches]
        words = common_words(tokens) if self.word_model else []
        score = round(document_relevance(self.word_model, words, matched), 4)
        doc.user_data[stored.MATCHES] = [
            self._patterns.stored(tokens, match, self.classes, self.plain) for match in matches
        ]
        doc.user_data[stored.RELEVANCE] = {
            "relevant": score >= 0.5,
            "relevance": score,
            "sentences": chosen_sentences(tokens, matches),
        }

    def files(self) -> dict[str, bytes]:
        state = {
            "classes": self.classes.definitions,
            "hashed_words": self.word_model and vars(self.word_model),
            "plain": self.plain,
            # To tell later what the user changed in the pattern file.
            "saved": {str(e.pattern): _editable(e) for e in self.entries if not e.rejected},
        }
        return {
            PATTERN_FILE: format_entries(self.entries).encode(),
            "state.json": json.dumps(state).encode(),
        }

    def restore(self, files: dict[str, bytes], version: int) -> None:
        state = json.loads(files["state.json"])
        saved = {parse_pattern(text): fields for text, fields in state["saved"].items()}
        entries = parse_entries(decode(files[PATTERN_FILE], PATTERN_FILE), PATTERN_FILE)
        for entry in entries:
            # A line that the user added or changed is theirs, whatever it was copied from.
            if saved.pop(entry.pattern, None) != _editable(entry) and not entry.rejected:
                entry.iteration = entry.seed = None
        deleted = [Entry(pattern, rejected=True, place=PATTERN_FILE) for pattern in saved]
        self.plain = state.get("plain", True)
        self.classes = Classes(state["classes"], self.classes.language)
        self.use(entries + deleted, _word_model(state))


def _word_model(state: dict[str, Any]) -> WordModel | None:
    # Format 1 spelt the words out.
    if spelt := state.get("word_model"):
        words = sorted((hashed(word), row) for word, row in spelt["words"].items())
        return FirstWordModel(dict(words), spelt["bias"])
    fields = state.get("hashed_words")
    return fields and (TopicModel if "by_seeds" in fields else FirstWordModel)(**fields)


def _parse_lines(lines: Iterable[str]) -> list[Entry]:
    return parse_entries(lines if isinstance(lines, str) else "\n".join(lines), "The patterns")


def _editable(entry: Entry) -> list[Any]:
    return [entry.slots, round(entry.score, 3)]


def pattern_matches(doc: Doc) -> list[PatternMatch]:
    """The getter of `doc._.pattern_matches`."""

    def span(place: Any) -> Any:
        return place and doc.char_span(place[0], place[1], alignment_mode="expand")

    return [
        PatternMatch(
            match["pattern"],
            span((match["start"], match["end"])),
            span(match["subject"]),
            span(match["object"]),
            *(match[name] for name in ("negated", "confidence", "start", "end")),
        )
        for match in doc.user_data.get(stored.MATCHES, ())
    ]


def relevance(doc: Doc) -> float | None:
    """The getter of `doc._.relevance`."""
    return doc.user_data.get(stored.RELEVANCE, {}).get("relevance")


def pattern_relevance(span: Span) -> float:
    """The getter of `span._.pattern_relevance`: the best match's confidence, or 0 with none."""
    matches = span.doc.user_data.get(stored.MATCHES, ())
    inside = (m for m in matches if span.start_char <= m["verb"] < span.end_char)
    return max((match["confidence"] for match in inside), default=0.0)
