"""A person, organisation or place, perhaps from a list of the user's own."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from spacy_wrapup.model.folding import fold, fold_name, name_parts, without_legal_form
from spacy_wrapup.model.locating import Locator
from spacy_wrapup.model.name_index import apart
from spacy_wrapup.model.records import Place, Value
from spacy_wrapup.model.respelling import Spelling, learn_known
from spacy_wrapup.model.slots.base import Column
from spacy_wrapup.model.slots.text import GoldValues, TextSlot

# Each name of a list, with its other spellings.
Entries = dict[str, tuple[str, ...]]

# Spellings in one list.
MOST_LISTED = 500_000
# A column holds names if this share of the values that its texts state are written as names there.
_NAMED = 0.8
# Few, since each is looked for in what may be a long text.
_SAMPLE = 50
# More words with capitals are a title or a heading.
_LONGEST_NAME = 8


@dataclass(frozen=True)
class NameList:
    entries: Entries
    # By language: each spelling with its entry, with and without its legal form.
    _indexes: dict[str, dict[str, list[tuple[str, str]]]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    def entry(self, words: str, language: str = "") -> str | None:
        """The one entry that the words can mean. A closer spelling rules out the looser ones."""
        if words in self.entries:
            return words
        parts = name_parts(words, language)
        bare = without_legal_form(parts, language)
        rivals = self._by_bare_name(language).get("".join(bare), ())
        tests: list[Callable[[str], bool]] = [
            lambda spelling: fold(spelling, language) == fold(words, language),
            lambda spelling: fold_name(spelling, language) == fold_name(words, language),
            # Two legal forms make two names, but one may be left out.
            lambda spelling: bare == parts or fold_name(spelling, language) == "".join(bare),
        ]
        for test in tests:
            if found := {entry for spelling, entry in rivals if test(spelling)}:
                return found.pop() if len(found) == 1 else None
        return None

    def _by_bare_name(self, language: str) -> dict[str, list[tuple[str, str]]]:
        if language in self._indexes:
            return self._indexes[language]
        index = defaultdict(list)
        for entry, others in self.entries.items():
            for spelling in (entry, *others):
                parts = name_parts(spelling, language)
                for form in {"".join(parts), "".join(without_legal_form(parts, language))}:
                    index[form].append((spelling, entry))
        return self._indexes.setdefault(language, dict(index))


@dataclass(frozen=True)
class NameSlot(TextSlot):
    kind = "name"
    asks_for = "names"

    listed: NameList | None = field(default=None, hash=False, repr=False)

    @classmethod
    def guess(cls, column: Column) -> Self | None:
        slot, verdicts = cls.of(column), []
        for document, value in column.values[:: len(column.values) // _SAMPLE + 1]:
            # Without a text, the cell must tell. One in capitals tells nothing.
            text = document.text or value.value
            if places := slot.places(Locator(text), value):
                wordings = (text[slice(*place)] for place in places)
                verdicts.append(not text.isupper() and any(map(slot._looks_like_one, wordings)))
        return slot if verdicts and sum(verdicts) >= _NAMED * len(verdicts) else None

    def written(self, value: Value, date: str | None = None) -> Value:
        value = super().written(value, date)
        return (
            replace(value, unlisted=True) if self.listed and not self._entry(value.cell) else value
        )

    def could_be_one(self, words: str, others: str, date: str | None = None) -> bool:
        return self._form(words) == self._form(others) or super().could_be_one(words, others)

    def how_learned(self) -> str:
        return super().how_learned() + (", and looked up in your list" if self.listed else "")

    def _entry(self, words: str) -> str | None:
        return self.listed.entry(words, self.language) if self.listed else None

    def _form(self, words: str) -> str:
        # Two entries are two values, however alike.
        entry = self._entry(words)
        return fold_name(words, self.language) if entry is None else entry

    def _respelt(self, words: str) -> str:
        if not self.listed:
            return super()._respelt(words)
        return self._entry(words) or words

    def _search(self, locator: Locator, value: Value) -> list[Place]:
        entry, places = self._entry(value.cell), list[Place]()
        others = (entry, *self.listed.entries[entry]) if self.listed and entry else ()
        for words in (*value.wordings, *others):
            places += apart(locator.names(self.language).same(words), places)
        places += apart(super()._search(locator, value), places)
        # "Target" is not meant by "the target", nor "Asa" by "as a".
        return sorted([p for p in places if not locator.text[slice(*p)].islower()] or places)

    def _spelling(self, values: GoldValues) -> Spelling:
        return {} if self.listed else super()._spelling(values)

    def _exceptions(self, values: GoldValues, uncopied: GoldValues) -> Spelling:
        forms = {self._form(value.cell) for _, value in uncopied}
        examples = self._examples([(d, v) for d, v in values if self._form(v.cell) in forms])
        known = learn_known(examples, self._form, {})
        return {"known": known} if known else {}

    def to_dict(self) -> str | dict[str, Any]:
        settings = super().to_dict()
        return self._settings() if self.listed and isinstance(settings, str) else settings

    def _settings(self) -> dict[str, Any]:
        if not self.listed:
            return super()._settings()
        entries = {entry: list(others) for entry, others in self.listed.entries.items()}
        return {"kind": self.kind, "list": entries if any(entries.values()) else list(entries)}

    def _looks_like_one(self, words: str) -> bool:
        """Its words have capitals, and it is no code such as "QX-200"."""
        own = [word for word in words.split() if word not in self.notation.LINKING_WORDS]
        lettered = [word for word in own if any(map(str.isalpha, word))]
        capitals = sum(w != w.lower() and not any(map(str.isdigit, w)) for w in lettered)
        # Where every noun has a capital, one word shows nothing.
        is_telling = len(own) > 1 or not self.notation.CAPITAL_NOUNS
        return is_telling and len(own) <= _LONGEST_NAME and capitals > len(lettered) / 2
