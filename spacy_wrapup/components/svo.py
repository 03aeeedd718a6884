"""`wrapup_svo`: the subject, verb and object of every clause."""

from dataclasses import dataclass
from itertools import groupby, takewhile

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.lang.en.clauses import clauses
from spacy_wrapup.lang.en.phrases import phrase
from spacy_wrapup.model import stored
from spacy_wrapup.text.shadow import carry_over, is_shadow, make_shadow, project
from spacy_wrapup.text.tokens import Tokens

_NEEDS = {"DEP": "parser", "TAG": "tagger", "POS": "attribute_ruler", "LEMMA": "lemmatizer"}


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


class ClauseFinder:
    def __init__(self, nlp: Language, name: str) -> None:
        if nlp.lang != "en":
            raise WrapupError(
                f"{name} reads English only, and this pipeline's language is '{nlp.lang}'. "
                "Use an English pipeline, such as en_core_web_md."
            )
        self.nlp = nlp
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        self._check(doc)
        if is_shadow(doc):
            doc = project(doc)
        elif stored.RESTORED_TEXT not in doc.user_data:
            doc = self._parse_again_if_unclean(doc)
        tokens = Tokens(doc)
        # Offsets outlive a later component that merges tokens.
        place = dict[int | None, int](enumerate(tokens.starts)).get
        verbs = doc.user_data[stored.SVO] = []
        for verb, group in groupby(clauses(tokens), key=lambda clause: clause.verb):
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
        return doc

    def _check(self, doc: Doc) -> None:
        missing = [name for attribute, name in _NEEDS.items() if not doc.has_annotation(attribute)]
        if missing and not all(token.is_space for token in doc):
            raise WrapupError(
                f"{self.name} needs a parsed, tagged and lemmatised Doc. Add or enable these "
                f"components before it: {', '.join(missing)}. en_core_web_md has them all."
            )

    def _parse_again_if_unclean(self, doc: Doc) -> Doc:
        """Without `wrapup_clean` at the front, the components before this one saw the raw text."""
        earlier = dict(takewhile(lambda pair: pair[1] is not self, self.nlp.pipeline))
        if not any("token.dep" in self.nlp.get_pipe_meta(name).assigns for name in earlier):
            return doc  # The parse is the caller's own.
        shadow = make_shadow(doc.text, self.nlp.make_doc)
        if shadow is None:
            return doc
        for component in earlier.values():
            shadow = component(shadow)
        projected = project(shadow)
        carry_over(doc, projected)
        return projected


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
        words = phrase(tokens, tokens.at(offset))
        return doc[tokens.doc_index[words[0]] : tokens.doc_index[words[-1]] + 1]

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
