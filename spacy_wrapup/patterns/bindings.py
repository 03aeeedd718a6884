"""Which slots a pattern's arguments fill, and the concept-node definitions that follow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.names import choices, find_name
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.language import ANY, ROLES, Pattern, is_class
from spacy_wrapup.patterns.pattern_file import Entry

# A seed whose verb has the same meaning counts as this many names.
_SEED_VOTES = 3.0
_FEWEST_VOTES = 1.5
_MAJORITY = 2 / 3


def bound_schema(seeds: Sequence[Entry]) -> Schema | None:
    """Flat records with the slots that the seeds name, for a user who has no schema yet."""
    slots: dict[str, dict[str, Any]] = defaultdict(dict)
    for seed in seeds:
        for label in seed.slots.values():
            record, _, slot = label.partition(".")
            slots[record][slot] = {"many": True}
    records = {name: {"key": next(iter(own)), "slots": own} for name, own in slots.items()}
    return Schema.from_dict({"records": records}, "The seeds' slots") if records else None


def with_slots_of(schema: Schema, seed: Entry) -> Entry:
    """The seed with its slots in the schema's spelling."""
    labels = [slot.label for slot in schema.slots() if slot.is_open]
    slots = {}
    for role, label in seed.slots.items():
        if (known := find_name(label, labels)) is None:
            raise WrapupError(
                f"{seed.place}: the schema has no slot {label!r} that takes words. "
                + choices(label, labels)
            )
        slots[role] = known
    return replace(seed, slots=slots)


class Roles:
    """Binds a learned pattern by its nearest seed, and by the names that the two share.

    If Acme is the purchaser by a seed, and in the same story "Beta sold it to Acme", that is a
    vote for the object of "sell to" being the purchaser. Votes outweigh a likeness in meaning, so
    a verb whose roles are the reverse of its seed's is turned round, or left unbound.
    """

    def __init__(self, corpus: Corpus, seeds: Sequence[Entry]) -> None:
        self._corpus = corpus
        self._known: dict[tuple[int, str], set[str]] = defaultdict(set)
        for seed in seeds:
            for role, label in seed.slots.items():
                for name in self._names(seed.pattern, role):
                    self._known[name].add(label)

    def of(self, pattern: Pattern, seed: Entry, verb_likeness: float) -> dict[str, str]:
        slots = {}
        for role in ROLES if self._known or seed.slots else ():
            votes: dict[str, float] = defaultdict(float)
            for name in set(self._names(pattern, role)):
                for label in self._known.get(name, ()):
                    votes[label] += 1
            if role in seed.slots and _same_sort(pattern, seed.pattern, role):
                votes[seed.slots[role]] += _SEED_VOTES * verb_likeness
            best = max(sorted(votes), key=votes.__getitem__, default=None)
            if best and votes[best] >= max(_FEWEST_VOTES, _MAJORITY * sum(votes.values())):
                slots[role] = best
        return slots

    def _names(self, pattern: Pattern, role: str) -> Iterator[tuple[int, str]]:
        """The document and the name of each argument in this role that is a name."""
        corpus = self._corpus
        for sentence in corpus.matches([pattern]).indices.tolist():
            for clause in corpus.sentences[sentence].clauses:
                if clause.fits(pattern) and (name := clause.names[ROLES.index(role)]):
                    yield int(corpus.documents[sentence]), name


def _same_sort(pattern: Pattern, seed: Pattern, role: str) -> bool:
    """Whether the argument can be what the seed's is. A share is not the company that is bought."""
    own, seeds = getattr(pattern, role), getattr(seed, role)
    if role == "subject":
        # What merges or explodes by itself is not what merges or explodes something else.
        same_frame = bool(pattern.object) == bool(seed.object)
    else:
        same_frame = pattern.verb.partition(" ")[2] in ("", seed.verb.partition(" ")[2])
    return bool(own) and same_frame and (own in (seeds, ANY) or (is_class(own) and seeds == ANY))


def concept_entries(entries: Sequence[Entry]) -> list[dict[str, Any]]:
    """Entries for the dictionary of `wrapup_concepts`."""
    return [
        {"slot": label, "svo": str(entry.pattern), "role": role, "confidence": entry.confidence}
        for entry in entries
        if not entry.rejected
        for role, label in entry.slots.items()
    ]
