"""`wrapup_svo`: the subject, verb and object of every clause."""

import warnings
from dataclasses import dataclass
from itertools import groupby

from spacy.tokens import Doc, Span, Token

from spacy_wrapup.acceleration.backend import Cleaner
from spacy_wrapup.components.base import Annotator
from spacy_wrapup.errors import ForeignTextWarning, WrapupError
from spacy_wrapup.lang import notation
from spacy_wrapup.lang.identifying import base_for, name_of
from spacy_wrapup.model import stored
from spacy_wrapup.text.tokens import Tokens

# Enough of a text that has no id for its owner to find it.
_NAMING_CHARACTERS = 40
# The general grammar makes do without tags and lemmas, which some languages' pipelines lack.
_NEEDS = {"DEP": "parser"}
_ENGLISH_NEEDS = _NEEDS | {"TAG": "tagger", "POS": "attribute_ruler", "LEMMA": "lemmatizer"}


@dataclass(frozen=True, repr=False)
class Triple:
    """A clause in the active voice. Its arguments are the head words of their phrases."""

    subject: Token | None
    verb: Token
    object: Token | None
    predicate: str
    negated: bool
    passive: bool
    subject_phrase: Span | None
    object_phrase: Span | None
    # (preposition, noun) pairs. An indirect object comes under "to".
    prepositions: tuple[tuple[str, Token], ...]
    # "chairman" in "elected her chairman"
    complement: Token | None

    def __repr__(self) -> str:
        return f"({self.subject}, {'not ' * self.negated}{self.predicate}, {self.object})"


class ClauseFinder(Annotator, Cleaner):
    def annotate(self, doc: Doc, tokens: Tokens) -> None:
        self._check(doc, tokens)
        # Offsets outlive a later component that merges tokens.
        place = dict[int | None, int](enumerate(tokens.starts)).get
        verbs = doc.user_data[stored.SVO] = []
        for verb, group in groupby(tokens.grammar.clauses(tokens), key=lambda clause: clause.verb):
            same_verb = list(group)
            first = same_verb[0]
            verbs.append(
                [
                    *(place(verb), first.predicate, first.negated, first.passive),
                    [[place(clause.subject), place(clause.object)] for clause in same_verb],
                    [[name, place(noun)] for name, noun in first.prepositions],
                    place(first.complement),
                ]
            )

    def _check(self, doc: Doc, tokens: Tokens) -> None:
        needs = _ENGLISH_NEEDS if tokens.language == "en" else _NEEDS
        missing = [name for attribute, name in needs.items() if not doc.has_annotation(attribute)]
        if missing and len(tokens):
            raise WrapupError(
                f"{self.name} needs a parsed, tagged and lemmatised Doc. Add or enable these "
                f"components before it: {', '.join(missing)}. "
                f"{base_for(tokens.language) or 'A trained pipeline of spaCy'} has them all."
            )
        if notation(tokens.language).is_foreign(tokens.text):
            opening = " ".join(tokens.text.lstrip()[:_NAMING_CHARACTERS].split()) + "..."
            name = doc.user_data.get(stored.DOCUMENT, {}).get("id") or opening
            warnings.warn(
                f'The document "{name}" is not in {name_of(tokens.language)}, so what is found in '
                "it cannot be trusted. Translate it, or leave it out.",
                ForeignTextWarning,
                stacklevel=1,
            )


def svo(doc: Doc) -> list[Triple]:
    """The getter of `doc._.svo`."""
    tokens = Tokens(doc)

    def token(offset: int) -> Token:
        return doc[tokens.doc_index[tokens.at(offset)]]

    def optional(offset: int | None) -> Token | None:
        return None if offset is None else token(offset)

    def span(offset: int | None) -> Span | None:
        if offset is None:
            return None
        words = tokens.grammar.phrase(tokens, tokens.at(offset))
        return doc.char_span(
            tokens.starts[words[0]], tokens.ends[words[-1]], alignment_mode="expand"
        )

    triples = []
    for row in doc.user_data.get(stored.SVO, ()):
        verb, predicate, negated, passive, pairs, places, complement = row
        prepositions = tuple((name, token(noun)) for name, noun in places)
        for subject, object_ in pairs:
            triple = Triple(
                optional(subject),
                token(verb),
                optional(object_),
                predicate,
                negated,
                passive,
                span(subject),
                span(object_),
                prepositions,
                optional(complement),
            )
            triples.append(triple)
    return triples
