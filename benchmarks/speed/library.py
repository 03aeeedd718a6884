"""Parts that run in this process: the peers, the Python interface and growth."""

import statistics
import tracemalloc
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice

import spacy
from spacy.tokens import Doc

from benchmarks.speed.measuring import PEER, Bench, Row, count_tokens, cpu_seconds
from spacy_wrapup.acceleration.backend import Conductor, in_batches
from spacy_wrapup.acceleration.shortcuts import prepare

BERT = "google-bert/bert-base-uncased"
BERT_SAMPLE = 8


def peers(bench: Bench) -> Iterator[Row]:
    """Stock spaCy, as it comes and with our back end."""
    yield bench.rate(f"stock {PEER}, nlp.pipe", bench.stock_seconds)
    seconds = bench.pipe_seconds(prepare(spacy.load(PEER)))
    yield bench.rate("the same with our back end and batch size", seconds)


def bert_seconds(bench: Bench) -> float:
    """A forward pass over all the texts, in windows of 512 pieces, estimated from a sample."""
    import torch
    from transformers import AutoTokenizer, BertConfig, BertModel

    torch.set_num_threads(1)
    # Untrained weights take as long as trained ones.
    model = BertModel(BertConfig()).eval()
    sample = bench.texts[:BERT_SAMPLE]
    windows = AutoTokenizer.from_pretrained(BERT)(
        sample, truncation=True, max_length=512, return_overflowing_tokens=True
    )["input_ids"]
    with torch.inference_mode():
        model(torch.tensor(windows[:1]))
        seconds = cpu_seconds(lambda: [model(torch.tensor([window])) for window in windows])
    return seconds * bench.tokens / count_tokens(sample)


def components(bench: Bench) -> Iterator[Row]:
    """The base's time and each component's, ours as a share of the stock parse."""
    nlp = bench.nlp
    nlp(bench.texts[0])
    # The base runs as one, since it reads one cleaned copy.
    first = nlp.pipe_names.index("wrapup_svo")
    steps = {"the base, with cleaning": nlp.pipe_names[:first]}
    steps |= {name: [name] for name in nlp.pipe_names[first:]}
    seconds = dict.fromkeys(["the tokenizer, with cleaning", *steps], 0.0)
    for texts in in_batches(bench.texts, len):
        docs: list[Doc] = []
        tokenize = partial(docs.extend, map(nlp.make_doc, texts))
        seconds["the tokenizer, with cleaning"] += cpu_seconds(tokenize)
        for name, names in steps.items():
            others = set(nlp.pipe_names) - set(names)
            seconds[name] += cpu_seconds(partial(Conductor(nlp, others).run, docs))
    ours = sum(spent for name, spent in seconds.items() if name.startswith("wrapup_"))
    for name, spent in [*seconds.items(), ("our components together", ours)]:
        share = f"{spent / bench.stock_seconds:.1%} of the stock parse"
        yield name, f"{1e6 * spent / bench.tokens:.1f} µs/token", share


def library(bench: Bench) -> Iterator[Row]:
    """`nlp.pipe`, and `nlp(text)` on a short text."""
    yield bench.rate("our pipeline, nlp.pipe", bench.pipe_seconds(bench.nlp))
    for name, nlp in ((f"stock {PEER}", spacy.load(PEER)), ("our pipeline", bench.nlp)):
        times = [cpu_seconds(partial(nlp, text)) for text in bench.short_texts(100, words=40)]
        yield f"{name}, nlp(text) on 40 words", f"{1e3 * statistics.median(times):.1f} ms", "median"


def growth(bench: Bench) -> Iterator[Row]:
    """One long document against its ten parts, so that both have the same text and records."""
    length = bench.options.length
    whole = "\n\n".join(islice(cycle(bench.texts), 1000))[: 10 * length]
    parts = [whole[start : start + length] for start in range(0, len(whole), length)]
    bench.nlp(parts[0])

    def peak(text: str) -> float:
        tracemalloc.start()
        bench.nlp(text)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most / 1e6

    short = statistics.mean(cpu_seconds(partial(bench.nlp, part)) for part in parts)
    long = cpu_seconds(partial(bench.nlp, whole))
    records = len(bench.nlp(whole)._.records)
    sizes = f"{len(whole):,} characters with {records:,} records against {length:,}"
    yield f"time, {sizes}", f"{long / short:.1f} times", f"{long:.1f} s against {short:.2f} s"
    short, long = statistics.mean(map(peak, parts[:3])), peak(whole)
    yield f"memory, {sizes}", f"{long / short:.1f} times", f"{long:.0f} MB against {short:.0f} MB"
