"""Accuracy and speed of sentence analysis. docs/syntax.md gives the commands and the results."""

import gc
import json
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_wrapup.acceleration.copies import CleanedCopy
from spacy_wrapup.lang import grammar
from spacy_wrapup.text.tokens import Tokens

app = typer.Typer(add_completion=False)
ARCS = ("nsubj", "nsubjpass", "dobj")
NAMES = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP")


def pipeline(model: str) -> Language:
    nlp = spacy.load(model)
    nlp.add_pipe("wrapup_clean", first=True)
    nlp.add_pipe("wrapup_svo")
    return nlp


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def f1(pairs: Iterable[tuple[set, set]]) -> float:
    counts = [(2 * len(found & gold), len(found) + len(gold)) for found, gold in pairs]
    return sum(both for both, _ in counts) / sum(total for _, total in counts)


def triple_f1(nlp: Language, cases: Path) -> float:
    """A triple is right when its subject, predicate, object and negation all are."""

    def found(doc: Doc) -> set:
        return {
            (t.subject and t.subject.lower_, t.predicate, t.object and t.object.lower_, t.negated)
            for t in doc._.svo
        }

    def gold(case: dict) -> set:
        return {(t["subject"], t["verb"], t["object"], t["negated"]) for t in case["triples"]}

    lines = read_lines(cases)
    docs = nlp.pipe(case["text"] for case in lines)
    return f1(zip(map(found, docs), map(gold, lines), strict=True))


@app.command()
def triples(cases: Path, model: str = "en_core_web_md") -> None:
    """Triple F1 on a file of labelled sentences."""
    print(f"{triple_f1(pipeline(model), cases):.3f}")


@app.command()
def case(documents: Path, model: str = "en_core_web_md", limit: int = 100) -> None:
    """Agreement (F1) of upper- and lower-cased copies with the mixed-case analysis of each text."""

    def arcs(doc: Doc) -> set:
        return {(token.idx, token.dep_, token.head.idx) for token in doc if token.dep_ in ARCS}

    def names(doc: Doc) -> set:
        return {(e.start_char, e.end_char, e.label_) for e in doc.ents if e.label_ in NAMES}

    nlp = pipeline(model)
    texts = [" ".join(line["text"].split()) for line in read_lines(documents)[:limit]]
    stock = ["wrapup_clean", "wrapup_svo"]
    mixed = list(nlp.pipe(texts, disable=stock, batch_size=8))
    for change in (str.upper, str.lower):
        for label, disable in (("as it is", stock), ("restored", [])):
            docs = list(nlp.pipe(map(change, texts), disable=disable, batch_size=8))
            for view in (arcs, names):
                score = f1(zip(map(view, docs), map(view, mixed), strict=True))
                print(f"{change.__name__}, {label}: {view.__name__} {100 * score:.0f}")


def timed(function: Callable, items: Iterable) -> tuple[float, list]:
    start = time.process_time()
    results = [function(item) for item in items]
    return time.process_time() - start, results


@app.command()
def speed(documents: Path, model: str = "en_core_web_sm", limit: int = 100) -> None:
    """CPU time of each step as a share of the stock parse, and per triple against textacy."""
    nlp, stock = pipeline(model), spacy.load(model)
    texts = [line["text"] for line in read_lines(documents)[:limit]]
    nlp("LOAD THE TABLES AND STEP DOWN.")
    gc.disable()  # A collection would be charged to whichever step set it off.
    parsing, _ = timed(lambda batch: list(stock.pipe(batch)), [texts])
    steps = {}
    steps["cleaning and tokenising"], docs = timed(nlp.make_doc, texts)
    steps["copying"], copies = timed(CleanedCopy, docs)
    list(nlp.pipe((copy.doc for copy in copies), disable=["wrapup_clean", "wrapup_svo"]))
    steps["writing back"], docs = timed(lambda copy: copy.write_back(copy.doc), copies)
    steps["word lists"], tokens = timed(Tokens, docs)
    for function in (grammar().clauses, grammar().extraction_patterns, grammar().modality):
        steps[function.__name__], _ = timed(function, tokens)
    print(f"stock parse: {sum(map(len, docs)) / parsing:.0f} tokens a second")
    for step, seconds in steps.items():
        print(f"{step}: {100 * seconds / parsing:.1f}%")

    from textacy.extract import subject_verb_object_triples

    finder = nlp.get_pipe("wrapup_svo")
    seconds, docs = timed(finder, [doc.copy() for doc in docs])
    print(f"wrapup_svo: {1e6 * seconds / sum(len(doc._.svo) for doc in docs):.0f} µs a triple")
    seconds, found = timed(lambda doc: list(subject_verb_object_triples(doc)), docs)
    print(f"textacy: {1e6 * seconds / sum(map(len, found)):.0f} µs a triple")


if __name__ == "__main__":
    app()
