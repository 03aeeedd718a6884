"""Which language a text is in, what that is called, and which base pipeline reads it."""

from collections import defaultdict
from collections.abc import Sequence

from spacy_wrapup.lang import notation, primary

# Characters read at the start of a text and in its middle.
_SAMPLE = 600
# In log odds against a language. A foreign sentence gets more, and one full of names less.
_FOREIGN_LEAD = 30
_TEXTS_READ = 20
# spaCy's names for its languages' pipelines.
_ON_NEWS = "ca da de el es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk"
_BASES = {code: f"{code}_core_news_md" for code in _ON_NEWS.split()}
_BASES |= {code: f"{code}_core_web_md" for code in ("en", "zh")}
# What the identifier tells apart and a base does not.
_READ_AS = {"no": "nb", "nn": "nb", "bs": "hr", "wuu": "zh", "yue": "zh"}


def sample_of(text: str) -> str:
    middle = max(len(text) // 2, _SAMPLE)
    return text[:_SAMPLE] + text[middle : middle + _SAMPLE]


def _scores(sample: str) -> dict[str, float]:
    # It takes most of a second to load, which English texts are spared.
    from py3langid import rank

    ranked = rank(sample.lower() if sample.isupper() else sample)
    return {_READ_AS.get(code, code): score for code, score in reversed(ranked)}


def is_clearly_not(code: str, sample: str) -> bool:
    """Never for a language that the identifier does not know."""
    scores = _scores(sample)
    return code in scores and max(scores.values()) - scores[code] > _FOREIGN_LEAD


def language_of(texts: Sequence[str], expected: str = "") -> str:
    """The language of most of the texts. It is the expected one unless they clearly are not."""
    texts = [text for text in texts if text]
    samples = [sample_of(text) for text in texts[:: len(texts) // _TEXTS_READ + 1]]
    # Short texts may each be too little to be sure of.
    if not any(map(notation(expected).is_foreign, [*samples, "\n".join(samples)])):
        return expected
    by_language = defaultdict(list)
    for sample in samples:
        scores = _scores(sample)
        by_language[max(scores, key=scores.__getitem__)].append(sample)
    found, own = max(by_language.items(), key=lambda item: len(item[1]))
    is_other = found != primary(expected) and notation(expected).is_foreign("\n".join(own))
    return found if is_other and len(own) > len(samples) / 2 else expected


def name_of(code: str) -> str:
    from babel import Locale

    return str(Locale("en").languages.get(primary(code), f"the language '{code}'"))


def base_for(code: str) -> str | None:
    return _BASES.get(primary(code))
