"""Spanish."""

from spacy_wrapup.lang.profile import Profile, meanings, words

PROFILE = Profile(
    articles=words("el la los las un una unos unas"),
    yes=words("sí s verdadero"),
    no=words("no falso"),
    legal_forms=words("sl slu sau srl sas"),
    titles=words("sr sra srta don doña d dña dr dra señor señora"),
    endings=words("s es"),
    questions={
        "text": "¿Qué se indica como {}?",
        "name": "¿Quién o qué figura como {}?",
        "date": "¿Qué fecha se indica como {}?",
        "number": "¿Qué cantidad se indica como {}?",
    },
    at=words("a en de del día año fecha con+fecha principios mediados finales"),
    about=words("unos unas aproximadamente aprox alrededor+de cerca+de en+torno+a"),
    bounds=words("más+de menos+de al+menos como+máximo como+mínimo hasta casi"),
    since=words("de del desde entre"),
    until=("a", "al", "hasta", "y"),
    days={"anteayer": -2, "ayer": -1, "anoche": -1, "hoy": 0, "mañana": 1, "pasado mañana": 2},
    sides=meanings(last="pasado", next="próximo que+viene", this="este"),
    clock=words("h horas hrs"),
    first=words("primero uno"),
    months={"setiembre": 9},
    numerals=dict.fromkeys(words("un una"), 1) | dict.fromkeys(words("medio media"), 0.5),
    and_a_half=words("y+medio y+media"),
    powers={"mill": 10**6},
    units={"dólar": "USD", "dólares": "USD", "kilo": "kilogram", "kilos": "kilogram"},
    drops_subjects=True,
    contractions={"al": "a", "del": "de"},
    by=words("por"),
    of=words("de"),
    to=words("a"),
    without=words("sin"),
    passives=words("ser"),
    negatives=words("no ni nunca jamás tampoco nadie nada ningún ninguna ninguno"),
    only=words("solo sólo solamente únicamente obstante"),
    doubts=words("si quizá quizás acaso posiblemente probablemente"),
    intending=words(
        "querer poder deber planear prever intentar pretender esperar proponer prometer amenazar"
    ),
    denying=words("negar descartar evitar impedir rechazar desmentir rehusar"),
    causing=words("obligar ordenar pedir permitir prohibir convencer invitar instar ayudar"),
    others=words("otro otra otros otras segundo segunda"),
)
