"""Hypothesis strategies for random schemas, and for documents that fit them."""

from hypothesis import strategies as st

from spacy_wrapup.model.names import loose
from spacy_wrapup.model.records import Document, Record, Value
from spacy_wrapup.model.schema import Schema

# Beside ordinary names, some that trouble YAML, SQL or a spreadsheet.
NAMES = [
    *("name", "kind", "Buyer", "unit price", "société", "名前", "id", "text", "date", "no", "010"),
    *("=total", "order", 'a "b"', "in/out", "a-very-long-name-that-no-sheet-could-have"),
]
MEMBERS = ["yes", "no", "in-use", "1.10", "X-ray", "n/a", "null", "a; b", "+1", "été"]
WORDS = [
    *("Norvik", "Corp.", "bought", "the", "stepper", "Zürich", "東京", "🙂", "5", "1.5", "007"),
    *("=1+1", "+49", "-", "@home", "'=x", "a;b", "a|b", "c:\\d", '"', "n/a", "#N/A", "_x000D_"),
]

confidences = st.none() | st.integers(0, 1000).map(lambda n: n / 1000)
rarely = st.sampled_from([False, False, False, True])
words = st.sampled_from(WORDS) | st.text(st.characters(codec="utf-8"), min_size=1, max_size=5)
texts = st.lists(st.tuples(words, st.sampled_from([" ", " ", "\n", "\r\n", "\t", ", "]))).map(
    lambda pairs: "".join(word + gap for word, gap in pairs)
)
metas = st.recursive(
    st.booleans() | st.integers(-(2**40), 2**40) | words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=3,
)


def _distinct(pool, most):
    return st.lists(st.sampled_from(pool), min_size=1, max_size=most, unique_by=loose)


@st.composite
def schemas(draw, kinds=("text", "date", "number", "closed", "pointer")):
    types = draw(_distinct(NAMES, 3))
    records = {}
    for name in types:
        slots = {}
        for slot in draw(_distinct(NAMES, 4)):
            kind = draw(st.sampled_from(kinds))
            if kind == "closed":
                keywords = st.lists(st.sampled_from(WORDS[:6]), max_size=2)
                spec = {"values": {value: draw(keywords) for value in draw(_distinct(MEMBERS, 3))}}
            else:
                spec = {"to": draw(_distinct(types, 2))} if kind == "pointer" else {"kind": kind}
            flags = {"required": draw(rarely), "must_match": draw(rarely)}
            slots[slot] = {**spec, "many": draw(st.booleans()), **flags}
        records[name] = {"key": draw(st.sampled_from(list(slots))), "slots": slots}
    return Schema.from_dict({"records": records})


@st.composite
def _value(draw, slot, text, types):
    """A value of the slot, or None where the document has nothing to put there."""
    marks = {"confidence": draw(confidences), "optional": draw(rarely), "inferred": draw(rarely)}
    if not slot.is_open:
        pool = list(slot.values) or [id for id, name in types.items() if name in slot.to]
        if not pool:
            return None
        first, *others = draw(_distinct(pool, 2))
        return Value(first, tuple(others), **marks)
    start = draw(st.integers(0, len(text)))
    end = draw(st.integers(start, min(len(text), start + 20)))
    if not text[start:end].strip():
        return None
    offsets = (start, end) if draw(st.booleans()) else ()
    others = draw(st.lists(words.filter(str.strip), max_size=1))
    return Value(text[start:end], tuple(others), *offsets, **marks)


@st.composite
def records(draw, schema, text):
    """One document's records. Open values are pieces of `text`, and pointers may form cycles."""
    names = draw(st.lists(st.sampled_from(list(schema.records)), max_size=4))
    types = {f"r{number}": name for number, name in enumerate(names, 1)}
    found = []
    for id, name in types.items():
        record = Record(id, name, {}, draw(confidences), *(draw(rarely) for _ in range(4)))
        for slot in schema.records[name].slots.values():
            drawn = draw(st.lists(_value(slot, text, types), max_size=3 if slot.many else 1))
            if values := [value for value in drawn if value]:
                record.slots[slot.name] = values if slot.many else values[0]
        found.append(record)
    return found


@st.composite
def documents(draw, schema, texts=texts, gold=False):
    """Documents with distinct ids. Unless `gold`, some are unreviewed or have no `records`."""
    found = []
    for id in draw(_distinct(["d1", "007", "a/b", "=A1", "x; y", "Ünï", "12.50"], 3)):
        text = draw(texts)
        found.append(
            Document(
                id,
                text,
                None if not gold and draw(rarely) else draw(records(schema, text)),
                draw(st.sampled_from([None, "2024-03-05", "2016"])),
                draw(st.none() | metas),
                gold or draw(st.booleans()),
                draw(st.sampled_from([{}, {"relevant": True, "relevance": 0.5, "matches": []}])),
            )
        )
    return found


@st.composite
def corpora(draw, schemas=schemas(), **options):  # noqa: B008
    """A schema, and documents that fit it."""
    schema = draw(schemas)
    return schema, draw(documents(schema, **options))
