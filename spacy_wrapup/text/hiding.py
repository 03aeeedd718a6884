"""Hide what is no part of a sentence, and rejoin broken words. No character changes its place."""

import re
import unicodedata
from collections import Counter
from functools import cached_property

from spacy_wrapup.lang import grammar, notation
from spacy_wrapup.model.folding import UNSPACED_WRAP
from spacy_wrapup.text.readable import ATTACH, BREAK, JOIN

_LINE_END = re.compile(r"\r(?!\r?\n)|[\v\f\x85\u2028\u2029]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")
# A rule or a leader: one or two signs over and over, or more signs than punctuation ever piles up.
_RULE = re.compile(r"([^\w\s\u00ad])(?:[^\w\s]{31,}|([^\w\s])(?:\1\2){3,}\1?)|_{8,}")
# The parser takes angle brackets for words: "<Norvik Corp>" loses them, "<NRVK>" gets round ones.
_BRACKETED_NAME = re.compile(r"<(?![A-Z\d.]+>)([A-Z][^<>=]*)>")
_BRACKETED_CODE = re.compile(r"<([A-Z][\w.]*)>")
_NO_WIDTH = "\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
# Bullets, daggers, dingbats, emoji with their modifiers, and the private signs of PDF fonts.
_PICTURES = (
    "‣†‡\u20e3\u231a-\u23ff\u2500-\u27bf\u2b00-\u2bff\ue000-\uf8ff\ufe00-\ufe0f\ufffc"
    "\U0001f000-\U0001faff\U000e0000-\U000e01ef"
)
# Any sign is a picture with U+FE0F after it.
_PICTURE = rf"(?:[^\s\w]\ufe0f|\d\ufe0f?\u20e3|[{_PICTURES}])"
_NUMBERS = r"\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}"
_NOTE = re.compile(
    # "mill.[4]", "mill[f]", "mill[note 2]", but not "benzo[a]pyrene"
    rf"\[(?:(?<=\S\[)(?:{_NUMBERS}|[A-Za-z]|[a-z]{{2}}|[a-z]+ [a-z\d]+)\](?![a-z])"
    # "mill. [4] It", "mill [4].", but not "within [30] days"
    rf"|(?<=[.,;] \[){_NUMBERS}\]|(?<=\w \[){_NUMBERS}\](?=[.,;\[]))"
)
# After a short word or a number, a raised number is a power: "5 cm²", "10⁶".
_RAISED = r"(?:(?<=[^\W\d]{3})|(?<=[.,;:!?\"”’)]))[⁰¹²³⁴-⁹]+(?:[,˒⁻–][⁰¹²³⁴-⁹]+)*"
_MARK = re.compile(
    rf"(?P<word>(?<=\w){JOIN}++(?=\w))|(?P<slight>[©®℠™]\ufe0f?|[{_NO_WIDTH}])"
    rf"|(?P<bullet>^[ \t]*+(?:{_PICTURE}|[•←-⇿])+)|(?P<divider>(?<= )[•‣│▪■●◦](?= ))"
    rf"|{_PICTURE}|{_RAISED}",
    re.MULTILINE,
)
# Most texts have none, and this is ten times as quick to find out.
_ANY_MARK = re.compile(f"[{_NO_WIDTH}{_PICTURES}©®℠™•←-⇿⁰¹²³⁴-⁹\u2010\u2011]")
# Stands for a note or a picture until the words on both sides are known.
_HIDDEN = "\0"
_BETWEEN_NAMES = re.compile(rf"\b([A-Z]\w*+\.? *){_HIDDEN}(?=[{_HIDDEN} ]*+[A-Z])")
_INVISIBLY_BROKEN = re.compile(rf"\b\w++(?:[{_NO_WIDTH}]++\w++)+")
_BULLET = re.compile(r"•(?<![^\n\f]•)")
_ENDS_IN_HYPHEN = re.compile(r"-[ \t\r]*+[\n\f]")
_WRAPPED = re.compile(r"\b(\w++\.?)(-[ \t\r]*+[\n\f]\s*+)(?=(\w+))")
_SOFTLY_WRAPPED = re.compile(r"\u00ad(?<=\w.)[ \t\r]*+\n\s*+(?=\w)")
# A piece that is no longer than this is often a word by chance: "Hal-vex".
_SYLLABLE = 3


class Joiner:
    """Tells one broken word from two words, by the language and by the rest of the text."""

    def __init__(self, text: str, language: str) -> None:
        self._text, self._notation, self._grammar = text, notation(language), grammar(language)

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(re.findall(r"\w+(?:-\w+)*", self._text.lower()))

    def _is_word(self, word: str) -> bool:
        """Names and common misspellings count too."""
        return self._notation.is_word(unicodedata.normalize("NFKC", word))

    def _is_entry(self, word: str) -> bool:
        """Whether the dictionary has it as a noun or a verb."""
        return any(self._grammar.hypernyms(word.lower(), pos) for pos in "nv")

    def _is_known_whole(self, left: str, right: str) -> bool:
        whole = left + right
        if all(len(part) > _SYLLABLE and self._is_entry(part) for part in (left, right)):
            # "workplace", but not "longterm"
            return self._is_entry(whole) or whole.lower() in self._counts
        return whole.lower() in self._counts or self._is_word(whole)

    def _is_one_word(self, left: str, right: str) -> bool:
        if self._is_known_whole(left, right):
            return True
        if not (left + right).isalpha() or (left[-1].islower() and right[0].isupper()):
            return False
        recurs = [self._counts[part.lower()] > 1 for part in (left, right)]
        if len(right) > _SYLLABLE:
            return not (recurs[1] or self._is_word(right))
        is_word = self._is_word if left.islower() else self._is_entry
        return not (self._is_word(right) if recurs[0] else is_word(left) and is_word(right))

    def across_invisible(self, match: re.Match[str]) -> str:
        *left, right = re.split(f"[{_NO_WIDTH}]+", match[0])
        is_one = JOIN in match[0] or self._is_one_word("".join(left), right)
        return re.sub(f"[{_NO_WIDTH}]", JOIN if is_one else " ", match[0])

    def across_lines(self, match: re.Match[str]) -> str:
        left, gap, right = match.groups()
        is_sure = (left + right).isalpha() and self._is_known_whole(left, right)
        # "first-\nand second-hand"
        if not is_sure and (BREAK in gap or right.lower() in self._notation.COORDINATORS):
            return match[0]
        is_compound = self._counts[f"{left}-{right}".lower()] or not (left + right).isalpha()
        if not is_compound and self._is_one_word(left, right):
            return left + JOIN * len(gap)
        return left + "-" + ATTACH * (len(gap) - 1)


def hide(text: str, joiner: Joiner) -> str:
    """The text with line feeds for its line ends, and with "•" for a picture that opens a line."""
    text = _CONTROL.sub(" ", _LINE_END.sub("\n", text))
    text = _BRACKETED_CODE.sub(r"(\1)", _BRACKETED_NAME.sub(r" \1 ", text))
    text = _fill(_NOTE, _HIDDEN, text)
    if _ANY_MARK.search(text):
        text = _fill(_SOFTLY_WRAPPED, JOIN, text.replace("\u2010", "-").replace("\u2011", "-"))
        text = _INVISIBLY_BROKEN.sub(joiner.across_invisible, text)
        text = _MARK.sub(_hidden_mark, text)
    if _HIDDEN in text:
        text = _BETWEEN_NAMES.sub(rf"\1{BREAK}", text).replace(_HIDDEN, " ")
    return _fill(_RULE, " ", text)


def rejoin(text: str, joiner: Joiner) -> str:
    """The text without its bullets, and with glue for the line ends inside its words."""
    if _ENDS_IN_HYPHEN.search(text):
        text = _WRAPPED.sub(joiner.across_lines, text)
    if not text.isascii():
        text = _fill(UNSPACED_WRAP, ATTACH, text)
    return _BULLET.sub(" ", text)


def _hidden_mark(match: re.Match[str]) -> str:
    if match["word"]:
        return match[0]
    if match["divider"]:
        return BREAK
    if match["bullet"]:
        return "•".ljust(len(match[0]))
    return (" " if match["slight"] else _HIDDEN) * len(match[0])


def _fill(pattern: re.Pattern[str], filler: str, text: str) -> str:
    return pattern.sub(lambda match: filler * len(match[0]), text)
