import json
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_wrapup.errors import WrapupError
from spacy_wrapup.lang import notation
from spacy_wrapup.lang.en.clauses import clauses
from spacy_wrapup.lang.en.modality import modality
from spacy_wrapup.lang.en.phrases import phrase
from spacy_wrapup.lang.en.shapes import extraction_patterns
from spacy_wrapup.lang.frames import MOST_PAIRS
from spacy_wrapup.text.tokens import Tokens

DATA = Path(__file__).parent / "data"


def with_clauses(doc):
    return spacy.blank("en").add_pipe("wrapup_svo")(doc)


def locate(nlp, text):
    """The words of the text, and the index of the one marked with a star."""
    tokens = Tokens(nlp(text.replace("*", "")))
    return tokens, tokens.at(text.index("*"))


@pytest.mark.parametrize("model", ["sm", "md"])
@pytest.mark.parametrize(
    ("cases", "least"),
    [("dev", 0.96), ("held-out", 0.96), ("varied-dev", 0.94), ("varied-held-out", 0.92)],
)
def test_triples_agree_with_model_labelled_sentences(request, model, cases, least):
    text = (DATA / f"svo-{cases}.jsonl").read_text(encoding="utf-8")
    lines = [json.loads(line) for line in text.splitlines()]
    tokens = map(Tokens, request.getfixturevalue(model).pipe(line["text"] for line in lines))
    found, gold = set(), set()
    for n, (line, words) in enumerate(zip(lines, tokens, strict=True)):
        lower = dict(enumerate(words.lower)).get
        found |= {
            (n, lower(c.subject), c.predicate, lower(c.object), c.negated) for c in clauses(words)
        }
        gold |= {(n, t["subject"], t["verb"], t["object"], t["negated"]) for t in line["triples"]}
    assert 2 * len(found & gold) / (len(found) + len(gold)) >= least, found ^ gold


@pytest.mark.parametrize(
    ("text", "triples"),
    [
        ("The ladder is not safe.", "(ladder, not be, safe)"),
        ("The hall seems cold and dark.", "(hall, seem, cold), (hall, seem, dark)"),
        ("Investors were pleased with the results.", "(Investors, be, pleased)"),
        ("Ann gave away her books.", "(Ann, give away, books)"),
        ("The army pushed the rebels back.", "(army, push back, rebels)"),
        ("Actor, writer and director Paul Renn opened the festival.", "(Renn, open, festival)"),
        ("Author, poet and critic Mira Holt won the prize.", "(Holt, win, prize)"),
        ("President and CEO Ann Lee resigned.", "(Lee, resign, None)"),
        ("They hired lawyer and author Tom Ward.", "(They, hire, Ward)"),
        ("She married the composer Aldo Venn.", "(She, marry, Venn)"),
        ("The judge and Tom Ward left.", "(judge, leave, None), (Ward, leave, None)"),
        ("The judge and her clerk Tom Ward left.", "(judge, leave, None), (Ward, leave, None)"),
        ("Lee and Senator Tom Ward left.", "(Lee, leave, None), (Ward, leave, None)"),
        ("Tolland as well as Brayer objected.", "(Tolland, object, None), (Brayer, object, None)"),
        ("Orsk, a spokesman for Norvik denied the report.", "(Orsk, deny, report)"),
        ("Anneke Vorst (12 March 1871 – 4 June 1940) was a painter.", "(Vorst, be, painter)"),
        ("Halden was awarded the contract by the navy.", "(navy, award, contract)"),
    ],
)
def test_triples(md, text, triples):
    assert repr(with_clauses(md(text))._.svo) == f"[{triples}]"


def test_a_triple_has_its_phrases_and_prepositional_arguments(md):
    (sent,) = with_clauses(md("A long letter was not sent to Ann by Norvik Corp. in May."))._.svo
    assert (sent.subject_phrase.text, sent.object_phrase.text) == ("Norvik Corp.", "long letter")
    assert (sent.verb.text, sent.predicate, sent.passive, sent.negated) == ("sent", "send", 1, 1)
    assert [(name, noun.text) for name, noun in sent.prepositions] == [("to", "Ann"), ("in", "May")]
    (elected,) = with_clauses(md("Delegates elected Ann Lee chairman."))._.svo
    assert (elected.object.text, elected.complement.text) == ("Lee", "chairman")


def test_a_passive_that_is_parsed_as_an_adjective_is_still_a_passive(sm):
    words = ["Mines", "were", "not", "closed"]
    doc = Doc(
        sm.vocab,
        words,
        heads=[1, 1, 1, 1],
        deps=["nsubj", "ROOT", "neg", "acomp"],
        pos=["NOUN", "AUX", "PART", "ADJ"],
        tags=["NNS", "VBD", "RB", "JJ"],
        lemmas=["mine", "be", "not", "closed"],
    )
    assert repr(with_clauses(doc)._.svo) == "[(None, not close, Mines)]"


def test_triples_outlive_merged_tokens(md):
    doc = with_clauses(md("Ann Marie Lee sold the mill."))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert repr(doc._.svo) == "[(Ann Marie Lee, sell, mill)]"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("*Norvik unveiled a lamp.", "subj-active-unveil"),
        ("The *lamp was developed in May.", "subj-passive-develop"),
        ("*Norvik tried to sell the mill.", "subj-verb-infinitive-try-sell"),
        ("*Ann was a witness.", "subj-aux-be-witness"),
        ("Norvik unveiled a *lamp.", "dobj-active-unveil"),
        ("Ann was awarded a *medal.", "dobj-passive-award"),
        ("Norvik tried to sell the *mill.", "dobj-infinitive-sell"),
        ("Norvik tried to sell the *mill.", "dobj-verb-infinitive-try-sell"),
        ("Norvik grew by selling *lamps.", "dobj-gerund-sell"),
        ("The winner was *Ann.", "dobj-aux-winner-be"),
        ("The assistance from *Norvik ended.", "pp-noun-assistance-from"),
        ("Ann paid with *gold.", "pp-active-pay-with"),
        ("The judge was killed by *gunmen.", "pp-passive-kill-by"),
        ("Ann is responsible for the *mill.", "pp-adjective-responsible-for"),
        ("*Norvik's mill closed.", "poss-noun-mill"),
        ("Rebels blew up a *bridge.", "dobj-active-blow_up"),
        ("The team rolled back the *update.", "dobj-active-roll"),
        ("Norvik sold a mill and a *mine.", "dobj-active-sell"),
        ("Police arrested the owner, Pavel *Orsk.", "dobj-active-arrest"),
        ("Police found the *car which the thieves had stolen.", "dobj-active-steal"),
        ("Investors persuaded *Norvik to sell the mill.", "subj-active-sell"),
        ("Members of the *union blocked the road.", "subj-active-block"),
        ("Add 5 ml of *water.", "dobj-active-add"),
    ],
)
def test_extraction_patterns(md, text, name):
    tokens, word = locate(md, text)
    assert name in [pattern.name for pattern in extraction_patterns(tokens)[word]]


def test_only_patterns_with_two_triggers_are_split(md):
    tokens, word = locate(md, "The assistance from *Norvik ended.")
    patterns = extraction_patterns(tokens)
    assert list(patterns[word]) == [("pp-noun-assistance-from", 1, ("pp-assistance", "pp-from"))]
    assert list(patterns[1]) == [("subj-active-end", 4, ("subj-active-end",))]


def test_what_a_member_does_is_not_said_of_the_whole(md):
    tokens, word = locate(md, "Ann Lee, a member of the *union, resigned.")
    assert [pattern.name for pattern in extraction_patterns(tokens)[word]] == ["pp-noun-member-of"]


@pytest.mark.parametrize(
    ("text", "negated", "hypothetical"),
    [
        ("Norvik bought the *mill.", False, False),
        ("Norvik did not buy the *mill.", True, False),
        ("Norvik bought no *mill.", True, False),
        ("Ann left without a *coat.", True, False),
        ("Norvik failed to buy the *mill.", True, False),
        ("Norvik denied that it bought the *mill.", True, False),
        ("Norvik did not comment but sold the *mill.", False, False),
        ("Norvik did not keep the mill, which makes *paper.", False, False),
        ("Norvik said that it bought the *mill.", False, False),
        ("Norvik managed to buy the *mill.", False, False),
        ("Norvik may buy the *mill.", False, True),
        ("Norvik plans to buy the *mill.", False, True),
        ("If Norvik buys the *mill, prices rise.", False, True),
        ("Did Norvik buy the *mill?", False, True),
        ("Norvik would not buy the *mill.", True, True),
    ],
)
def test_modality(md, text, negated, hypothetical):
    tokens, word = locate(md, text)
    assert [flags[word] for flags in modality(tokens)] == [negated, hypothetical]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("They sold the two old steel *mills that Ann built.", "two old steel mills"),
        ("They sold Ann's state-owned *bank in May.", "state-owned bank"),
        ("They sued the *Bank of England's governor.", "Bank of England"),
        ('They sold the "big *mill".', "big mill"),
    ],
)
def test_phrases(md, text, words):
    tokens, head = locate(md, text)
    around = phrase(tokens, head)
    assert tokens.text[tokens.starts[around[0]] : tokens.ends[around[-1]]] == words


def parsed_lists(vocab, subjects, verbs, objects):
    """As in "A A A sold sold B B B", where each word is coordinated with the one before it."""
    words, heads, deps, pos = [], [], [], []
    for count, word, dep, tag in (
        (subjects, "A", "nsubj", "PROPN"),
        (verbs, "sold", "ROOT", "VERB"),
        (objects, "B", "dobj", "PROPN"),
    ):
        heads += [subjects, *range(len(words), len(words) + count - 1)]
        deps += [dep, *["conj"] * (count - 1)]
        words += [word] * count
        pos += [tag] * count
    return Doc(vocab, words, heads=heads, deps=deps, pos=pos, tags=pos, lemmas=words)


WORDS = "no not without free of none : - ( ) , . and but Ann she it the company denied sold is by"
LABELS = (
    "nsubj dobj conj cc appos prep pobj det neg xcomp ccomp acl relcl acomp amod compound punct"
)
TAGS = {"NN": "NOUN", "NNS": "NOUN", "NNP": "PROPN", "PRP": "PRON", "JJ": "ADJ", "IN": "ADP"}
TAGS |= dict.fromkeys(("VB", "VBD", "VBN", "VBG"), "VERB")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(chance=st.randoms(use_true_random=True), size=st.integers(1, 12))
def test_any_parse_can_be_read(sm, chance, size):
    order = chance.sample(range(size), size)
    heads = {word: chance.choice(order[:n] or [word]) for n, word in enumerate(order)}
    words, tags = chance.choices(WORDS.split(), k=size), chance.choices(list(TAGS), k=size)
    doc = Doc(
        sm.vocab,
        words,
        heads=[heads[word] for word in range(size)],
        deps=[
            "ROOT" if word == order[0] else chance.choice(LABELS.split()) for word in range(size)
        ],
        tags=tags,
        pos=[TAGS[tag] for tag in tags],
        lemmas=[{"denied": "deny", "is": "be"}.get(word, word) for word in words],
    )
    tokens = Tokens(doc)
    assert all(0 <= (word or 0) < size for clause in clauses(tokens) for word in clause[:3])
    assert [len(flags) for flags in modality(tokens)] == [size, size]
    assert all(0 <= tokens.grammar.name_for(tokens, word) < size for word in range(size))
    assert not set(found := tokens.grammar.antecedents(tokens)) & set(found.values())


def test_every_name_in_a_long_list_gets_its_triple(sm):
    triples = with_clauses(parsed_lists(sm.vocab, 3000, 1, 1))._.svo
    assert [triple.subject.i for triple in triples] == list(range(3000))


def test_a_long_list_of_names_is_read_whatever_the_parser_makes_of_it(sm):
    surnames = [f"{a}{b}vik" for a in ("Bel", "Dor", "Kal", "Mir", "Tor") for b in "aeiou"] * 4
    names = ", ".join(f"Ann {surname}" for surname in surnames)
    triples = with_clauses(sm(f"{names} and Tom Lee signed the accord."))._.svo
    assert [triple.subject.text for triple in triples] == [*surnames, "Lee"]


def test_cross_products_are_bounded_and_lose_no_word(sm):
    found = clauses(Tokens(parsed_lists(sm.vocab, 500, 500, 500)))
    assert {word for clause in found for word in clause[:3]} >= set(range(1500))
    assert len(found) < 10_000
    assert len(clauses(Tokens(parsed_lists(sm.vocab, 20, 1, 20)))) == MOST_PAIRS


@pytest.mark.parametrize("component", ["parser", "tagger", "lemmatizer"])
@pytest.mark.filterwarnings("ignore:.*W108")
def test_a_missing_component_is_named(sm, component):
    with pytest.raises(WrapupError, match=component):
        with_clauses(sm("Norvik grew.", disable=[component]))


@pytest.mark.parametrize(
    "text",
    [
        "Die Firma hat am Montag bekannt gegeben, dass sie den Konkurrenten übernehmen will.",
        "La société a annoncé lundi l'achat de son principal concurrent pour deux millions.",
        "EL BANCO ANUNCIO AYER QUE CERRARA TODAS SUS OFICINAS EN LA CIUDAD ANTES DEL VERANO.",
        "Es war klar, dass eine Lösung nicht in Sicht war.",
        "Die Lieferung kam nicht an. Bitte erneut senden.",
        "Le client a commandé une machine pour son usine.",
        "No hemos recibido la factura todavía.",
        "Non abbiamo ancora ricevuto la fattura.",
        "O cliente comprou uma máquina para a sua fábrica.",
        "De pomp was gisteren weer kapot.",
        "Компания Halvex купила Ostrel Inc.",
        "Halvex公司周一收购了Ostrel。",
        "Компания объявила в понедельник о покупке конкурента.",
        "公司周一宣布将以两百万欧元收购其主要竞争对手。",
    ],
)
def test_a_text_in_another_language_is_known(text):
    assert notation().is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Hola.",
        "Site: Dock 4\nOwner: José Núñez\nLeak: No",
        "id\tname\tcity\n1\tJuan de la Cruz\tLima\n2\tJürgen Weiß\tKöln",
        "Vortex briefly, spin down, discard supernatant, resuspend pellet in cold lysis buffer.",
        "GUNMEN KIDNAP SAN MIGUEL MAYOR JUAN CARLOS PEREZ OUTSIDE CITY HALL, POLICE SAY",
        "Buffer: 5 µl Tris, 2 μg β-actin",
        "Signed: Jean-Luc de la Tour, Maria dos Santos, Piet van der Berg",
        "The delegation from Москва met its hosts in 北京.",
    ],
)
def test_english_and_texts_with_little_prose_are_not_foreign(text):
    assert not notation().is_foreign(text)
