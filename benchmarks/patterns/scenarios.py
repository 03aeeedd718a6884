"""What each scenario starts from. Seeds and keywords were fixed before any was scored."""

import argparse
from pathlib import Path

from benchmarks.corpora.sources import ASSETS
from spacy_wrapup.components.loading import load_pipeline
from spacy_wrapup.model.records import Document
from spacy_wrapup.patterns.classes import read_classes
from spacy_wrapup.patterns.pattern_file import Entry, parse_entries, read_entries
from spacy_wrapup.training.bootstrap import Bootstrapper

SEEDS = ASSETS / "seeds"

# The keyword search takes a text that has one of these, in any inflection. Semicolons part them.
KEYWORDS = {
    "acquisitions": "acquir*; acquisition; merge*; takeover; buyout; stake; tender",
    "terrorism": "kidnap*; murder*; assassinat*; bomb*; explod*; attack*; dynamit*",
    "earnings": "earning; profit; loss; dividend; revenue; shr; qtr",
    "crude-oil": "crude; barrel; bpd; opec; petroleum; refiner*; oilfield",
    "grain": "grain; wheat; corn; maize; barley; rice; harvest",
    "interest-rates": "interest rate; prime rate; discount rate; lending rate; base rate; "
    "money market; fed funds",
    "money-fx": "currency; exchange rate; foreign exchange; money market; intervention; devalu*",
    "trade": "tariff; trade deficit; trade surplus; protectionis*; gatt; trade talks; retaliat*",
    "shipping": "ship; vessel; tanker; port; cargo; freight; seaman",
    "wheat": "wheat; durum",
    "corn": "corn; maize",
}
# The ten largest.
REUTERS_TOPICS = {
    "earnings": "earn",
    "acquisitions": "acq",
    "money-fx": "money-fx",
    "grain": "grain",
    "crude-oil": "crude",
    "trade": "trade",
    "interest-rates": "interest",
    "wheat": "wheat",
    "shipping": "ship",
    "corn": "corn",
}


def keywords_of(scenario: str) -> list[Entry]:
    return parse_entries(KEYWORDS[scenario].replace(";", "\n"), scenario)


def seeds_of(scenario: str) -> list[Entry]:
    return read_entries(SEEDS / f"{scenario}.txt")


def is_relevant(document: Document, scenario: str) -> bool:
    """By its Reuters topics, or by whether it has a record."""
    if document.records is None:
        return REUTERS_TOPICS[scenario] in document.meta["topics"]
    return bool(document.records)


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--base", default="en_core_web_md")
    parser.add_argument("--cache", type=Path, default=Path(".wrapup-cache"))
    return parser


def make_bootstrapper(arguments: argparse.Namespace) -> Bootstrapper:
    return Bootstrapper(load_pipeline(arguments.base), read_classes(), arguments.cache)
