"""Finding a name in a text, whatever its punctuation, and what is nearly that name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, product

from rapidfuzz.distance import OSA

from spacy_wrapup.lang import notation
from spacy_wrapup.model.folding import name_parts, name_words, without_legal_form
from spacy_wrapup.model.records import Place

# A typo is a letter added, lost, changed or swapped with the next. "Iraq" is none for "Iran".
_LETTERS_PER_TYPO, _MOST_TYPOS = 5, 2
_DIGITS = re.compile(r"\d+")
_LAST_SIGNS = re.compile(r"[^\w\s]*$")

# The numbers of a first and a last word.
Run = tuple[int, int]


def apart(places: Iterable[Place], others: Iterable[Place]) -> list[Place]:
    """The places that overlap none of the others."""
    taken = {offset for other in others for offset in range(*other)}
    return [place for place in places if taken.isdisjoint(range(*place))]


class NameIndex:
    """A text's words as a name has them, run together, so that a search is one for a substring."""

    def __init__(
        self, text: str, pieces: Sequence[str], places: Sequence[Place], language: str
    ) -> None:
        found = list(name_words(pieces, language))
        self._text, self._language = text, language
        self._words = [word for word, _, _ in found]
        self._places = [(places[first][0], places[last][1]) for _, first, last in found]
        self._joined = "".join(self._words)
        # The number of the word that begins at each offset of that, and of none at its end.
        offsets = accumulate(map(len, self._words), initial=0)
        self._begins = {offset: number for number, offset in enumerate(offsets)}

    def same(self, name: str) -> list[Place]:
        return [
            self._place(run, name) for run in self._runs("".join(name_parts(name, self._language)))
        ]

    def bare(self, name: str) -> list[Place]:
        """Where the name stands, with or without its legal form, which is left out."""
        parts = without_legal_form(name_parts(name, self._language), self._language)
        return [self._place(run, "") for run in self._runs("".join(parts))]

    def near(self, name: str) -> dict[Place, int]:
        """Where it stands or nearly does, with the number of differences. No two places overlap."""
        parts, taken = name_parts(name, self._language), set[int]()
        runs = [*self._with_typos(parts), *((1, run) for run in self._other_middles(parts))]
        found = {}
        for differences, (first, last) in sorted(runs):
            if taken.isdisjoint(words := range(first, last + 1)):
                taken.update(words)
                found[self._place((first, last), name)] = differences
        return found

    def _offsets(self, letters: str) -> Iterator[int]:
        offset = -1
        while letters and (offset := self._joined.find(letters, offset + 1)) >= 0:
            yield offset

    def _runs(self, form: str) -> Iterator[Run]:
        for start in self._offsets(form):
            if start in self._begins and start + len(form) in self._begins:
                yield self._begins[start], self._begins[start + len(form)] - 1

    def _with_typos(self, parts: list[str]) -> Iterator[tuple[int, Run]]:
        form, begins = "".join(parts), self._begins
        most = min(
            len("".join(without_legal_form(parts, self._language))) // _LETTERS_PER_TYPO,
            _MOST_TYPOS,
        )
        # Of more stretches than typos, one is whole. A letter between two takes up a swap.
        step, shifts = (len(form) + 1) // (most + 1), range(-most, most + 1)
        stretches = range(0, step * (most + 1), step)
        starts = {n - at for at in stretches for n in self._offsets(form[at : at + step - 1])}
        for start, longer in product(
            {s + n for s in starts for n in shifts} & begins.keys(), shifts
        ):
            if (end := start + len(form) + longer) in begins:
                written = self._joined[start:end]
                typos = OSA.distance(form, written, score_cutoff=most)
                # Another number is another thing.
                if typos <= most and _DIGITS.findall(form) == _DIGITS.findall(written):
                    yield typos, (begins[start], begins[end] - 1)

    def _other_middles(self, parts: list[str]) -> Iterator[Run]:
        """Where a person's middle name is added, left out, or cut to its initial."""
        if len(parts) not in (2, 3) or without_legal_form(parts, self._language) != parts:
            return
        ours = "".join(parts[1:-1])
        for (first, word), skipped in product(self._runs(parts[0]), (0, 1)):
            last = word + skipped + 1
            if self._words[last : last + 1] == parts[-1:]:
                theirs = "".join(self._words[word + 1 : last])
                places = self._places[first : last + 1]
                are_names = all(self._text[start].isupper() for start, _ in places)
                if are_names and (ours.startswith(theirs) or theirs.startswith(ours)):
                    yield first, last

    def _place(self, run: Run, name: str) -> Place:
        """With the signs after it that belong to the name: "Yahoo!", "Norvik (UK)", "L.P."."""
        text, start, (last, end) = self._text, self._places[run[0]][0], self._places[run[1]]
        match = _LAST_SIGNS.search(name.strip())
        signs = match[0] if match else ""
        if end - last == 1 and text[last - 1 : last] == ".":
            signs = "."
        elif text[last:end].casefold() in notation(self._language).NAME_SHORTHAND:
            # The full stop of "Ltd." is not the one after "Limited".
            signs = ""
        end += len(signs) * text.startswith(signs, end)
        is_open = text.count("(", start, end) > text.count(")", start, end)
        return start, end + (is_open and text.startswith(")", end))
