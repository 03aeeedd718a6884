"""German. Its pipelines parse with TIGER's labels."""

from spacy_wrapup.lang.profile import Profile, meanings, words
from spacy_wrapup.lang.tiger import to_universal

PROFILE = Profile(
    articles=words("der die das den dem des ein eine einen einem einer eines"),
    yes=words("ja j wahr"),
    no=words("nein falsch"),
    legal_forms=words("kg ohg ug se ev gbr kgaa mbh eg"),
    titles=words("herr herrn frau dr prof"),
    endings=words("e en er ern es em n s in innen"),
    compounds=True,
    capital_nouns=True,
    questions={
        "text": "Was wird als {} genannt?",
        "name": "Wer oder was wird als {} genannt?",
        "date": "Welches Datum wird als {} genannt?",
        "number": "Wie viel wird als {} genannt?",
    },
    at=words("am im in vom zum zur um gegen per anfang mitte ende stand jahr jahre nacht"),
    about=words("etwa rund ca circa zirka ungefähr geschätzt geschätzte insgesamt genau"),
    bounds=words("mehr+als weniger+als mindestens höchstens bis+zu über unter knapp fast"),
    since=words("von vom zwischen"),
    until=("bis", "bis zum", "und"),
    days={"vorgestern": -2, "gestern": -1, "heute": 0, "morgen": 1, "übermorgen": 2},
    sides=meanings(
        last="letzten letztes letzter vergangenen vergangenes vergangener vorigen voriges",
        next="nächsten nächstes nächster kommenden kommendes kommender",
        this="diesen dieses diesem",
    ),
    clock=words("uhr h"),
    first=words("erste ersten erster"),
    months={"jänner": 1, "feber": 2, "maerz": 3, "mrz": 3},
    numerals=dict.fromkeys(words("ein eine einen einem einer eines"), 1)
    | dict.fromkeys(words("eine+halbe einer+halben ein+halbes einen+halben einem+halben"), 0.5)
    | dict.fromkeys(words("anderthalb eineinhalb"), 1.5)
    | {"zweieinhalb": 2.5},
    powers={"tsd": 10**3, "mill": 10**6},
    units={
        "dollar": "USD",
        "franken": "CHF",
        "kilo": "kilogram",
        "stundenkilometer": "kilometer-per-hour",
    },
    to_universal=to_universal,
    contractions=meanings(
        an="am ans", auf="aufs", bei="beim", durch="durchs", für="fürs", von="vom", zu="zum zur"
    )
    | {"im": "in", "ins": "in"},
    by=words("von durch"),
    of=words("von"),
    against=words("gegen"),
    without=words("ohne statt anstatt"),
    passives=words("werden"),
    negatives=words(
        "nicht nie niemals kein keine keinen keinem keiner keines keinerlei niemand niemanden "
        "niemandem nichts weder keineswegs"
    ),
    only=words("nur bloß allein"),
    doubts=words("wenn falls ob sofern vielleicht möglicherweise vermutlich wahrscheinlich"),
    modals=words("können müssen dürfen werden"),
    intending=words(
        "planen beabsichtigen versuchen hoffen erwägen drohen versprechen fordern wollen sollen"
    ),
    denying=words("bestreiten verneinen dementieren ausschließen verhindern vermeiden weigern"),
    causing=words("bitten auffordern zwingen überreden anweisen beauftragen erlauben verbieten"),
    firms=words("unternehmen firma konzern gesellschaft"),
    others=words(
        "anderer andere anderen anderes weitere weiterer weiteres weiteren zweite zweiter"
    ),
)
