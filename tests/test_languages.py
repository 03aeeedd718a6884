"""Bases in other languages: their grammar, and the commands from end to end.

The sentences are model-written and model-labelled. They fix conventions, and measure no accuracy.
"""

import csv
import json
import random
import re
import warnings
import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import openpyxl
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.train import train as spacy_train
from spacy.tokens import Doc

from benchmarks.syntax import pipeline, read_lines, triple_f1
from spacy_wrapup.errors import ForeignTextWarning
from spacy_wrapup.features.heads import Heads
from spacy_wrapup.features.nodes import Subject
from spacy_wrapup.features.pairs import Pair
from spacy_wrapup.features.scene import Scene
from spacy_wrapup.features.templates import TEMPLATES
from spacy_wrapup.features.words import Words
from spacy_wrapup.formats.reading import read_documents
from spacy_wrapup.formats.schema import read_schema
from spacy_wrapup.model.candidates import CandidateRecord, Candidates, CandidateValue, Discourse
from spacy_wrapup.model.nodes import ConceptNode
from spacy_wrapup.model.schema import Schema
from spacy_wrapup.text.tokens import Tokens
from spacy_wrapup.training.assembly import CONFIGS

DATA = Path(__file__).parent / "data"
BASES = {
    "de": "de_core_news_sm",
    "es": "es_core_news_md",
    "fr": "fr_core_news_md",
    "zh": "zh_core_web_sm",
}


def base(language):
    if not find_spec(BASES[language]):
        pytest.skip(f"needs `python scripts/install_model.py {BASES[language]}`")
    if language == "zh":
        pytest.importorskip("spacy_pkuseg")
    return BASES[language]


@cache
def analyser(language):
    return pipeline(base(language))


def tokens_of(language, text):
    return Tokens(analyser(language)(text))


@pytest.mark.parametrize("language", ["de", "es", "fr"])
def test_triples(language, tmp_path):
    cases = DATA / f"svo-{language}.jsonl"
    assert triple_f1(analyser(language), cases) > 0.9
    # The parser errs on a sentence or two. No construction with several may fail throughout.
    lines = read_lines(cases)
    for kind in {line["kind"] for line in lines}:
        if len(own := [line for line in lines if line["kind"] == kind]) > 1:
            (tmp_path / kind).write_text("\n".join(map(json.dumps, own)))
            assert triple_f1(analyser(language), tmp_path / kind) >= 0.6, kind


@pytest.mark.parametrize(
    ("language", "text", "word", "pattern"),
    [
        ("de", "Die Polizei nahm den Mann fest.", "Mann", "dobj-active-festnehmen"),
        ("de", "Das Haus wurde vom Sturm zerstört.", "Sturm", "pp-passive-zerstören-by"),
        ("de", "Die Feuerwehr rettete im Keller eine Katze.", "Keller", "pp-active-retten-in"),
        ("de", "Der Fahrer des Wagens floh.", "Wagens", "poss-noun-fahrer"),
        ("de", "Anna Weber, die Chefin, kündigte.", "Chefin", "subj-active-kündigen"),
        ("es", "El director del banco dimitió.", "banco", "pp-noun-director-de"),
        ("es", "El juez viajó al pueblo.", "pueblo", "pp-active-viajar-a"),
        (
            "es",
            "El banco anunció pérdidas. Despidió a su director.",
            "banco",
            "subj-active-despedir",
        ),
        ("fr", "La société a écrit au juge.", "juge", "pp-active-écrire-à"),
        ("fr", "La ville a fermé un des ponts.", "ponts", "dobj-active-fermer"),
        ("zh", "华星公司收购了一家工厂。", "工厂", "dobj-active-收购"),
    ],
)
def test_extraction_patterns(language, text, word, pattern):
    tokens = tokens_of(language, text)
    found = tokens.grammar.extraction_patterns(tokens)[tokens.words.index(word)]
    assert pattern in [own.name for own in found]


@pytest.mark.parametrize(
    ("language", "text", "word", "negated", "hypothetical"),
    [
        ("de", "Die Polizei fand keine Spuren.", "Spuren", True, False),
        ("de", "Er fuhr ohne Führerschein nach Köln.", "Führerschein", True, False),
        ("de", "Die Polizei fand im Keller keine Spuren.", "Keller", False, False),
        ("de", "Die Stadt will die Brücke sanieren.", "Brücke", False, True),
        ("de", "Die Polizei konnte den Täter festnehmen.", "Täter", False, False),
        ("es", "La policía descartó un incendio.", "incendio", True, False),
        ("es", "La policía no descartó un incendio.", "incendio", False, False),
        ("es", "Si llueve, la empresa cierra el puente.", "puente", False, True),
        ("fr", "La société n'a pas payé l'amende.", "amende", True, False),
        ("fr", "La banque pourrait fermer une agence.", "agence", False, True),
    ],
)
def test_negation_and_hypothesis(language, text, word, negated, hypothetical):
    tokens = tokens_of(language, text)
    marks = [own[tokens.words.index(word)] for own in tokens.grammar.modality(tokens)]
    assert marks == [negated, hypothetical]


@pytest.mark.parametrize(
    ("language", "text", "pronoun", "noun"),
    [
        ("de", "Der Mann stahl eine Tasche. Die Polizei fand ihn.", "ihn", "Mann"),
        ("es", "El banco compró una fábrica. El juez la cerró.", "la", "fábrica"),
        ("fr", "Le maire a rencontré une avocate. Elle a signé un accord.", "Elle", "avocate"),
    ],
)
def test_pronouns_agree(language, text, pronoun, noun):
    tokens = tokens_of(language, text)
    found = tokens.grammar.antecedents(tokens)
    assert {tokens.words[word]: tokens.words[found[word]] for word in found} == {pronoun: noun}


def test_a_noun_is_read_as_a_clause():
    tokens = tokens_of("es", "La compra de la fábrica por el banco terminó.")
    [clause] = tokens.grammar.noun_clauses(tokens, tokens.words.index("compra"))
    assert [tokens.words[clause.subject], tokens.words[clause.object]] == ["banco", "fábrica"]


def test_german_mentions_are_merged_by_name_and_by_compound():
    nlp = pipeline(base("de"))
    schema = {"records": {"event": {"slots": {"what": "text"}}}}
    words = ("Wohnungsbrand", "Anna Weber", "Weber", "Tür", "Treppe")
    entries = [{"slot": "event.what", "keyword": own} for own in words]
    nlp.add_pipe("wrapup_concepts").initialize(schema=schema, entries=entries)
    nlp.add_pipe("wrapup_coref")
    doc = nlp(
        "Ein Wohnungsbrand überraschte Anna Weber. Der Brand zerstörte eine Tür und eine Treppe. "
        "Frau Weber floh."
    )
    groups = [{mention.text for mention in own.mentions} for own in doc._.referents]
    assert groups == [{"Wohnungsbrand", "Der Brand"}, {"Anna Weber", "Weber"}, {"Tür"}, {"Treppe"}]


KINDS = {
    "de": "sb oa oc nk mo cd cj pd svp rc ag ng app sbp",
    "es": "nsubj obj obl xcomp acl conj cop aux case det nmod appos advmod flat",
}
WORDS = [
    *(("wurde", "AUX", "VAFIN"), ("gesehen", "VERB", "VVPP"), ("a", "ADP", "APPR")),
    *(("Ana", "PROPN", "NE"), ("Haus", "NOUN", "NN"), ("no", "PART", "PTKNEG"), ("3", "", "")),
]


@cache
def vocabulary(language):
    return spacy.blank(language).vocab


@given(st.sampled_from(list(KINDS)), st.data())
def test_any_parse_is_analysed_and_stays_a_tree(language, data):
    chosen = data.draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9))
    order = data.draw(st.permutations(range(len(chosen))))
    above = {word: data.draw(st.sampled_from(order[:n] or [word])) for n, word in enumerate(order)}
    heads, labels = [above[word] for word in sorted(above)], KINDS[language].split()
    deps = ["ROOT" if w == h else data.draw(st.sampled_from(labels)) for w, h in enumerate(heads)]
    words, pos, tags = map(list, zip(*chosen, strict=True))
    tokens = Tokens(Doc(vocabulary(language), words, pos=pos, tags=tags, heads=heads, deps=deps))
    grammar, every = tokens.grammar, range(len(words))
    tops = set(every)
    for _ in every:
        tops = {tokens.heads[word] for word in tops}
    assert len(tops) == 1
    assert all(clause.verb in every for clause in grammar.clauses(tokens))
    assert (
        len(grammar.extraction_patterns(tokens)) == len(grammar.modality(tokens)[0]) == len(words)
    )
    for word in every:
        span = grammar.phrase(tokens, word)
        name = grammar.name_at(tokens, word, span)
        assert word in span and (name is None or word in name.extent)


def frozen_parse():
    words = ["Ana", "compra", "casas", "rojas", "en", "Lugo"]
    lemmas = ["Ana", "comprar", "casa", "rojo", "en", "Lugo"]
    pos = ["PROPN", "VERB", "NOUN", "ADJ", "ADP", "PROPN"]
    heads, deps = [1, 1, 1, 2, 5, 1], ["nsubj", "ROOT", "obj", "amod", "case", "obl"]
    return Tokens(Doc(vocabulary("es"), words, lemmas=lemmas, pos=pos, heads=heads, deps=deps))


def test_the_templates_of_the_parse_compute_what_they_did():
    tokens, schema = frozen_parse(), Schema.from_dict({"records": {"r": {"slots": {"s": "text"}}}})
    found = {"casas": 0.5, "casas rojas": 0.25, "compra": 0.75, "Lugo": 0.125}
    nodes, records = [], []
    for words, chance in found.items():
        start = tokens.text.index(words)
        place = start, start + len(words), start
        nodes.append(ConceptNode("r", "s", words, *place, (), False, False, chance, {}))
        own = schema.slot("r", "s"), words, chance, chance, nodes[-1], (tokens.at(start),)
        records.append(CandidateRecord.of(len(nodes), [CandidateValue(*own)]))
    scene = Scene(Discourse(schema, tokens, nodes, ()), Candidates())
    assert TEMPLATES["overlap.v1"](scene, Subject(nodes[0], 2, 0)) == {
        **{"wider nodes": 0.25, "narrower nodes": 0, "same words nodes": 0, "crossing nodes": 0},
        **{"node above": 0.75, "nodes below": 0, "dependency": "obj"},
        **{"word and relation": "casa obj", "parts of speech": "NOUN"},
    }
    assert TEMPLATES["syntax.v1"](scene, Pair(records[0], records[3], 1)) == {
        **{"1: tag": "NOUN", "2: tag": "PROPN", "2: entity": "", "steps up": 1, "steps down": 1},
        **{"1: link": "obj", "2: link": "en", "1: word, 2: link": "casa en"},
        **{"2: word and relation": "lugo en", "2: kind and link": "r  en"},
        **{"both words": "casa lugo", "2: ending and link": "ugo en", "2: word before": "en"},
        **{"node on the way": 0.75, "on the way comprar": True, "list path": "obj ^ en"},
        "both patterns": "dobj-active-comprar pp-active-comprar-en",
    }
    assert TEMPLATES["syntax.v1"](scene, Pair(records[2], records[0], 1))["2 to 1"] == "dobj-active"


def test_the_templates_of_forms_compute_what_they_did():
    """The checksums are of what their first release computed."""
    words = Words(frozen_parse())
    heads = Heads(words, ["NOUN", "PROPN"], [()] * words.count)
    edges = TEMPLATES["edge-forms.v1"](words, heads.chosen, heads.chosen % 2, 1, 3)
    tables = TEMPLATES["head-forms.v1"](heads), edges.features
    assert [zlib.crc32(repr(table.tolist()).encode()) for table in tables] == [
        3471478783,
        2197546275,
    ]


def test_a_wrapped_line_of_chinese_ends_no_word_or_sentence():
    text = "据报道，华星公司于今年三月以三百万元的价格收\r\n购了一家位于北京的工厂。"
    tokens = tokens_of("zh", text)
    assert "收购" in tokens.words and set(tokens.sentences) == {0}


def test_case_is_restored_only_in_english():
    text = "DIE POLIZEI NAHM DEN MANN IN MÜNCHEN FEST"
    assert tokens_of("de", text).words == text.split()


TOWNS = "Köln Bremen Kassel Ulm Trier Jena Passau Kiel Gießen Lübeck Hagen Erfurt".split()  # noqa: SIM905
MONTHS = {"Januar": 1, "März": 3, "Mai": 5, "Oktober": 10, "Dezember": 12}
EVENTS = {
    "Brand": ("brach in {} ein Feuer aus", "brannte in {} eine Scheune ab"),
    "Einbruch": ("brachen Diebe in {} eine Tür auf", "stieg in {} ein Dieb in ein Haus ein"),
}


def german_reports(count):
    chance = random.Random(0)
    for number in range(count):
        town, (month, n) = chance.choice(TOWNS), chance.choice(list(MONTHS.items()))
        kind, day, whole = chance.choice(list(EVENTS)), chance.randint(1, 12), chance.randint(1, 99)
        text = (
            f"Am {day}. {month} 2024 {chance.choice(EVENTS[kind]).format(town)}. Die Polizei "
            f"schätzt den Schaden auf {whole}.200,50 Euro und befragte {number + 2} Zeugen."
        )
        yield [f"m{number}", text, town, f"{day:02}.{n:02}.2024", f"{whole}200,50", kind]


def write_as_german_excel(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        header = ["Dokument", "Text", "Ort", "Datum", "Schaden", "Art"]
        csv.writer(file, delimiter=";").writerows([header[: len(rows[0])], *rows])


@pytest.fixture(scope="module")
def german(wrapup, tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("german"), list(german_reports(36))
    write_as_german_excel(folder / "keys.csv", [*rows[:30], ["Summe", "", "", "", "1.000,00", ""]])
    write_as_german_excel(folder / "new.csv", [row[:2] for row in rows[30:]])
    assert wrapup("init", folder / "keys.csv", "-o", folder).code == 0
    data = ("--schema", folder / "schema.yml", "--train", folder / "keys.csv")
    result = wrapup("train", *data, "--base", base("de"), "--output", folder / "model")
    assert result.code == 0 and "not in" not in result.err, result.err
    return folder, rows[30:]


def test_init_and_check_name_the_base(wrapup, tmp_path):
    write_as_german_excel(keys := tmp_path / "keys.csv", list(german_reports(30)))
    assert (
        "in German: train with --base de_core_news_md" in wrapup("init", keys, "-o", tmp_path).out
    )
    schema = read_schema(path := tmp_path / "schema.yml")
    assert schema.language == "de"
    assert [slot.kind for slot in schema.slots()] == ["text", "date", "number", "closed"]
    assert '# ask: "Welches Datum wird als Datum genannt?"' in path.read_text(encoding="utf-8")

    path.write_text(path.read_text(encoding="utf-8").replace("language: de", ""), encoding="utf-8")
    out = wrapup("check", "--schema", path, "--train", keys).out
    assert "--base de_core_news_md" in out and "Values that are not in their text: none" in out


def test_a_german_table_comes_out_as_it_went_in(wrapup, german, tmp_path):
    folder, wanted = german
    result = wrapup("extract", folder / "model", folder / "new.csv", "-o", tmp_path / "out.csv")
    assert result.code == 0, result.err
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    cells = [pair for both in zip(wanted, rows, strict=True) for pair in zip(*both, strict=False)]
    assert sum(a == b for a, b in cells) >= len(cells) - 2
    result = wrapup("explain", folder / "model", folder / "new.csv", "--id", "m30")
    assert wanted[0][2] in result.out and not result.err


def test_a_workbook_s_numbers_are_not_read_as_german_figures(tmp_path):
    (tmp_path / "schema.yml").write_text("language: de\nrecords: {r: {slots: {n: number}}}")
    schema, book = read_schema(tmp_path / "schema.yml"), openpyxl.Workbook()
    for row in (["Text", "n", "_reviewed"], ["a", 1.234, "ja"], ["b", "1.234", "nein"]):
        book.active.append(row)
    book.save(tmp_path / "keys.xlsx")
    first, second = read_documents(tmp_path / "keys.xlsx", schema)
    values = [own.records[0].values("n")[0].value for own in (first, second)]
    assert list(map(schema.slot("r", "n").normal, values)) == ["1.234", "1234"]
    assert first.reviewed and not second.reviewed


def test_a_pipeline_says_when_a_text_is_in_another_language(wrapup, german, tmp_path):
    text = "The police said that the fire had destroyed a barn in the night."
    (tmp_path / "news.txt").write_text(text)
    result = wrapup("extract", german[0] / "model", tmp_path / "news.txt", "-o", "-")
    assert "not in German: 1 (news)" in result.err and json.loads(result.out)["foreign"]
    with pytest.warns(ForeignTextWarning, match="not in German"):
        analyser("de")(text)


def test_a_base_of_another_language_than_the_schema_s_is_refused(wrapup, german, tmp_path):
    data = ("--schema", german[0] / "schema.yml", "--train", german[0] / "keys.csv")
    result = wrapup("train", *data, "--base", "en_core_web_sm", "--output", tmp_path / "model")
    assert result.code == 1 and "for German, and the base reads English" in result.err


def test_bootstrapping_in_german(wrapup, tmp_path):
    texts = [f"Die Polizei nahm in {town} einen Mann fest." for town in TOWNS[:4]]
    texts += [f"In {town} eröffnete die Stadt eine Schule." for town in TOWNS[4:]]
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("\n".join(json.dumps({"text": text}) for text in texts))
    (tmp_path / "seeds.txt").write_text("polizei+festnehmen+*\n")
    options = ("--seeds", tmp_path / "seeds.txt", "--corpus", corpus, "--base", base("de"))
    result = wrapup("bootstrap", *options, "--output", tmp_path / "model")
    assert result.code == 0 and "not in" not in result.err, result.err
    lines = wrapup("extract", tmp_path / "model", corpus, "-o", "-").out.splitlines()
    assert [json.loads(line)["relevant"] for line in lines] == [True] * 4 + [False] * 8


def chinese_deals(count):
    chance = random.Random(0)
    for number in range(count):
        buyer = "".join(chance.sample("华星东方金海天宏泰安", 2)) + chance.choice(("公司", "集团"))
        month, day, price = chance.randint(1, 12), chance.randint(1, 28), chance.randint(2, 900)
        opening = chance.choice(("", "据报道，", "  市场消息\n\n"))
        text = (
            f"{opening}{buyer}于2024年{month}月{day}日以{price}万元收购了一家工厂。交易已经完成。"
        )
        slots = {"buyer": buyer, "day": f"2024-{month:02}-{day:02}", "price": price * 10_000}
        yield {"id": f"d{number}", "text": text, "records": [{"type": "deal", "slots": slots}]}


def test_chinese_through_spacy_train_beside_another_language(german, tmp_path):
    deals = list(chinese_deals(46))
    (tmp_path / "keys.jsonl").write_text("\n".join(map(json.dumps, deals[:40])))
    (tmp_path / "schema.yml").write_text(
        "records: {deal: {slots: {buyer: name, day: date, price: number}}}"
    )
    paths = {"schema": "schema.yml", "train": "keys.jsonl", "dev": "keys.jsonl"}
    settings = {f"paths.{name}": str(tmp_path / file) for name, file in paths.items()}
    settings |= {"paths.base": base("zh"), "initialize.after_init.cache": None}
    spacy_train(CONFIGS / "default.cfg", tmp_path / "out", overrides=settings)
    chinese, other = spacy.load(tmp_path / "out" / "model-last"), spacy.load(german[0] / "model")
    right = 0
    for deal, report in zip(deals[40:], german[1], strict=True):
        with warnings.catch_warnings(action="error", category=ForeignTextWarning):
            [record], [event] = chinese(deal["text"])._.records, other(report[1])._.records
        for name, _, value in record.items():
            assert deal["text"][value.start : value.end] == value.value
            right += value.cell == str(deal["records"][0]["slots"][name])
        assert re.fullmatch(r"\d+200\.5 EUR", event.values("Schaden")[0].normal)
    assert right >= 16
