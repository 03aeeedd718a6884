"""Which slots a pattern's arguments fill, and the concept-node definitions that follow."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import sqrt
from typing import Any

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.model.names import choices, find_name
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.patterns.classes import Classes
from spacy_wrapup.patterns.corpus import Corpus
from spacy_wrapup.patterns.language import ANY, ROLES, Pattern, is_class
from spacy_wrapup.patterns.pattern_file import Entry

# A seed whose verb has the same meaning counts as this many names.
_SEED_VOTES = 6.0
# A wrong binding costs more than none, so one needs several votes and a clear majority.
_FEWEST_VOTES, _MAJORITY = 3.0, 2 / 3
# Names speak for an argument if half of it is names. It is not of its seed's sort if it is a name
# less than a third as often.
_MOSTLY_NAMED, _AS_OFTEN_NAMED = 0.5, 1 / 3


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

    def __init__(self, corpus: Corpus, seeds: Sequence[Entry], classes: Classes) -> None:
        self._corpus, self._classes, self._seeds = corpus, classes, seeds
        self._taken = slot_classes(seeds)
        self._names = cache(self._find_names)
        self._known: dict[tuple[int, str], set[str]] = defaultdict(set)
        for seed in seeds:
            for role, label in seed.slots.items():
                for name in filter(None, self._names(seed.pattern, role)):
                    self._known[name].add(label)
        # Else the slot that the seeds fill most often would win every verb.
        counts = Counter(label for labels in self._known.values() for label in labels)
        mean = counts.total() / max(len(counts), 1)
        self._weights = {label: sqrt(mean / count) for label, count in counts.items()}

    def of(self, pattern: Pattern, seed: Entry, verb_likeness: float) -> dict[str, str]:
        slots = {}
        for role in ROLES if (self._known or seed.slots) and pattern.verb != ANY else ():
            votes = self._votes(pattern, role)
            if role in seed.slots and self._same_sort(
                pattern, seed.pattern, role, seed.slots[role]
            ):
                votes[seed.slots[role]] += _SEED_VOTES * verb_likeness
            best = max(sorted(votes), key=votes.__getitem__, default=None)
            if best and votes[best] >= max(_FEWEST_VOTES, _MAJORITY * sum(votes.values())):
                slots[role] = best
        if "object" not in slots and (left := self._left_over(pattern)):
            slots["object"] = left
        return slots

    def _left_over(self, pattern: Pattern) -> str | None:
        """Where `sell` has a seller and a thing sold, `sell to` has the one slot that remains."""
        verb = pattern.verb.rpartition(" ")[0]
        used = {x for seed in self._seeds if seed.pattern.verb == verb for x in seed.slots.values()}
        left = [x for x, taken in self._taken.items() if x not in used and pattern.object in taken]
        is_usual = pattern == self._corpus.usual_oblique(pattern._replace(verb=verb))
        return left[0] if is_usual and len(used) >= len(ROLES) and len(left) == 1 else None

    def _votes(self, pattern: Pattern, role: str) -> dict[str, float]:
        """None from an argument that is seldom a name: they would not speak for the rest."""
        names = dict.fromkeys(filter(None, self._names(pattern, role)))
        votes: dict[str, float] = defaultdict(float)
        for name in names if self._named_share(pattern, role) >= _MOSTLY_NAMED else ():
            for label in self._known.get(name, ()):
                votes[label] += self._weights[label]
        return votes

    def _named_share(self, pattern: Pattern, role: str) -> float:
        named = [name is not None for name in self._names(pattern, role)]
        return sum(named) / max(len(named), 1)

    def _find_names(self, pattern: Pattern, role: str) -> list[tuple[int, str] | None]:
        """For each match, the document and the name in this role, or None if it is no name."""
        corpus, place = self._corpus, ROLES.index(role)
        clauses = corpus.clause_matches([pattern]).indices
        documents = corpus.documents[corpus.homes[clauses]].tolist()
        names = (corpus.clauses[clause].names[place] for clause in clauses)
        return [pair if pair[1] else None for pair in zip(documents, names, strict=True)]

    def _same_sort(self, pattern: Pattern, seed: Pattern, role: str, seed_slot: str) -> bool:
        """Whether the argument can be what the seed's is. A share is not a company."""
        own, seeds = getattr(pattern, role), getattr(seed, role)
        if role == "subject":
            # What merges or explodes by itself is not what merges or explodes something else.
            same_frame = bool(pattern.object) == bool(seed.object)
        else:
            same_frame = pattern.verb.partition(" ")[2] in ("", seed.verb.partition(" ")[2])
        # Only names of the slot's class are taken from a lemma's phrase: see `concept_entries`.
        taken = self._taken.get(seed_slot)
        if own and taken and pattern.verb == seed.verb and (own in taken or not is_class(own)):
            return True
        wider = (seeds, ANY, *self._classes.of_noun(seeds))
        return (
            same_frame
            and (own in wider or (seeds == ANY and is_class(own)))
            and self._named_share(pattern, role) >= self._named_share(seed, role) * _AS_OFTEN_NAMED
        )


def slot_classes(entries: Sequence[Entry]) -> dict[str, set[str]]:
    """The classes that the user's own patterns ask of each slot's values."""
    taken = defaultdict(set)
    for entry in (entry for entry in entries if not (entry.seed or entry.rejected)):
        for role, label in entry.slots.items():
            if is_class(element := getattr(entry.pattern, role)):
                taken[label].add(element)
    return dict(taken)


def noun_slots(pattern: Pattern, seed: Entry) -> dict[str, str]:
    """The verb's own. But in "the resignation of X", the verb's subject has become the object."""
    if pattern.object == seed.pattern.subject != seed.pattern.object and pattern.subject == ANY:
        return {"object": seed.slots["subject"]} if "subject" in seed.slots else {}
    return dict(seed.slots)


def concept_entries(entries: Sequence[Entry], classes: Classes) -> Iterator[dict[str, Any]]:
    """Entries for the dictionary of `wrapup_concepts`.

    A learned pattern may be wider than its seed. It takes only the names that the seeds would.
    """
    taken = slot_classes(entries)
    for entry in entries:
        for role, label in entry.slots.items() if not entry.rejected else ():
            fields = {"slot": label, "svo": str(entry.pattern), "role": role}
            wide = entry.seed and not is_class(getattr(entry.pattern, role))
            wanted = sorted(taken.get(label, ())) if wide else ()
            labels = [name for own in wanted for name in classes.entities(own)]
            for condition in [{"entity": name} for name in labels] or [{}]:
                yield {**fields, **condition, "confidence": entry.confidence}
