"""python scripts/build_demo_letters.py

Writes assets/grant-letters/: invented letters as PDFs, and the tables that code them.
"""

import csv
import random
from datetime import date, timedelta
from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate

FOLDER = Path(__file__).parents[1] / "assets" / "grant-letters"
SPLITS = {"table.csv": ("pdfs", 40), "unseen.csv": ("unseen", 8)}

PLACES = """Aldermoor Brackwater Corrindale Dunmarrow Eastwick Fernhollow Glenmarsh Harrowby
Inverlea Kestrelton Larkmead Millbrace Northolme Oakhanger Pellbridge Quarrydale Rushmere Saltcote
Thornwick Ullsmoor Varleigh Westerby Yarrowfield Ashcombe""".split()  # noqa: SIM905
BODIES = ["Community Trust", "Neighbourhood Association", "Partnership", "Volunteers", "Society"]
PEOPLE = ["Amara Osei", "Tomas Lindqvist", "Priya Raman", "Owen Pritchard", "Mei Tanaka"]
FUNDERS = ["Hollin Foundation", "Marlow Bequest", "Tessaly Fund"]
# No letter has the name of its field.
PURPOSES = {
    "Arts": [
        "stage a play with local actors and musicians",
        "hold painting and pottery classes, and exhibit the work in a gallery",
        "form a choir and give concerts with visiting musicians",
        "commission a mural and a sculpture for the gallery",
    ],
    "Education": [
        "tutor school pupils in reading and mathematics",
        "run a homework club with books and teachers for pupils",
        "train teachers to give reading lessons to adults",
        "equip a school classroom for science lessons",
    ],
    "Environment": [
        "plant trees and hedges as a habitat for wildlife",
        "clear the river of litter and restore the wetland for birds",
        "sow a meadow of wild flowers for bees and other wildlife",
        "survey the birds of the woodland and protect its old trees",
    ],
    "Health": [
        "employ a nurse who visits patients after they leave hospital",
        "open a clinic that screens for diabetes and heart disease",
        "drive patients to their doctor and to hospital",
        "offer therapy at the clinic to people who live with cancer",
    ],
}
AWARDS = [
    "I am pleased to tell you that the trustees have awarded {name} a grant of {amount}.",
    "The trustees have approved a grant of {amount} to {name}, subject to the terms below.",
    "After careful thought, the {funder} has agreed to give {name} the sum of {amount}.",
    "We are glad to offer {name} an award of {amount}, which is paid in equal parts.",
]
USES = ["The money is to be used to {}.", "It will allow you to {}.", "Your plan is to {}."]
STARTS = [
    "The grant begins on {start}{term}.",
    "Our support will start on {start}{term}.",
    "Funding takes effect on {start}{term}.",
]
TERMS = [" and runs for {}", ", and will last {}", " for a period of {}"]
DURATIONS = {"six": "6 months", "nine": "9 months", "two": "2 years", "three": "3 years"}
ASIDES = [
    "Your application of {earlier} asked for {more}, which was more than we could give.",
    "Please sign and return this letter within thirty days.",
    "We understand that {other} has promised a further {less}.",
    "Any single purchase above {less} needs our consent in writing.",
    "You must keep your receipts for seven years, and show them to our auditors on request.",
]


def in_words(day: date, chance: random.Random) -> str:
    ending = "th" if 3 < day.day < 21 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    layouts = ["{0} {1:%B %Y}", "{1:%B} {0}, {1:%Y}", "the {0}{2} day of {1:%B, %Y}"]
    return chance.choice(layouts).format(day.day, day, ending)


def letter(name: str, chance: random.Random) -> tuple[list[str], dict[str, str]]:
    """The paragraphs of a letter, and its row."""
    sent = date(2022, 1, 10) + timedelta(chance.randrange(900))
    start, amount = sent + timedelta(chance.randrange(20, 90)), chance.randrange(8, 190) * 500
    field, (number, duration) = chance.choice(list(PURPOSES)), chance.choice([*DURATIONS.items()])
    figure, unit = duration.split()
    lasting = chance.choice([f"{number} {unit}", f"{number} ({figure}) {unit}"])
    has_term, is_company = chance.random() < 0.8, chance.random() < 0.4
    written = chance.choice([name, name, name.upper()])
    facts = {
        "name": written + (chance.choice([", Ltd.", " Ltd"]) if is_company else ""),
        "funder": chance.choice(FUNDERS),
        "amount": f"£{amount:,}",
        "more": f"£{amount + chance.randrange(2, 20) * 500:,}",
        "less": f"£{chance.randrange(2, 7) * 250:,}",
        "start": in_words(start, chance),
        "earlier": in_words(sent - timedelta(chance.randrange(30, 120)), chance),
        "term": chance.choice(TERMS).format(lasting) if has_term else "",
        "other": f"{chance.choice(PLACES)} Parish Council",
    }
    reader, writer = chance.sample(PEOPLE, 2)
    use = chance.choice(USES).format(chance.choice(PURPOSES[field]))
    middle = [chance.choice(STARTS), " ".join(chance.sample(ASIDES, 3))]
    chance.shuffle(middle)
    paragraphs = [
        "{funder}",
        f"{sent.day} {sent:%B %Y}",
        f"Dear {reader},",
        f"{chance.choice(AWARDS)} {use}",
        *middle,
        "Yours sincerely,",
        f"{writer}, Secretary to the Trustees",
    ]
    return [paragraph.format(**facts).replace("..", ".") for paragraph in paragraphs], {
        "Recipient": f"{name} Ltd" if is_company else name,
        "Start date": start.isoformat(),
        "Amount": str(amount),
        "Duration": duration if has_term else "",
        "Field": field,
    }


def write_pdf(path: Path, paragraphs: list[str], font: str) -> None:
    style = ParagraphStyle("letter", fontName=font, fontSize=11, leading=14, spaceAfter=10)
    story = [Paragraph(escape(paragraph), style) for paragraph in paragraphs]
    SimpleDocTemplate(str(path), invariant=True).build(story)


def main() -> None:
    chance = random.Random(0)
    names = iter(chance.sample([f"{place} {body}" for place in PLACES for body in BODIES], 48))
    numbers = iter(range(101, 1000))
    for table, (folder, count) in SPLITS.items():
        (FOLDER / folder).mkdir(parents=True, exist_ok=True)
        rows = []
        for _ in range(count):
            id, (paragraphs, row) = f"letter-{next(numbers)}", letter(next(names), chance)
            font = chance.choice(["Helvetica", "Times-Roman"])
            write_pdf(FOLDER / folder / f"{id}.pdf", paragraphs, font)
            rows.append({"id": id, **row})
        with (FOLDER / table).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    main()
