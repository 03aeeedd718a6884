"""French."""

from spacy_wrapup.lang.profile import Profile, meanings, words

PROFILE = Profile(
    articles=words("le la les l' un une des"),
    yes=words("oui o vrai"),
    no=words("non faux"),
    legal_forms=words("sarl sas sasu eurl snc sci cie"),
    titles=words("m mme mlle me dr pr monsieur madame"),
    endings=words("s x e es"),
    questions={
        "text": "Qu'est-ce qui est indiqué comme {} ?",
        "name": "Qui est indiqué comme {} ?",
        "date": "Quelle date est indiquée comme {} ?",
        "number": "Quelle quantité est indiquée comme {} ?",
    },
    at=words("à au en du de ce date début mi fin"),
    about=words("environ quelque près+de autour+de approximativement"),
    bounds=words("plus+de plus+d' moins+de moins+d' au+moins au+plus jusqu'à presque"),
    since=words("de du entre"),
    until=("au", "à", "jusqu'au", "et"),
    days={"avant-hier": -2, "hier": -1, "aujourd'hui": 0, "demain": 1, "après-demain": 2},
    sides=meanings(last="dernier dernière passé", next="prochain prochaine"),
    clock=words("h heures"),
    first=words("premier"),
    numerals=dict.fromkeys(words("un une"), 1) | dict.fromkeys(words("un+demi une+demi"), 0.5),
    and_a_half=words("et+demi et+demie"),
    powers={"mds": 10**9, "mio": 10**6},
    units={"dollar": "USD", "dollars": "USD", "kilo": "kilogram", "kilos": "kilogram"}
    | dict.fromkeys(words("année années"), "year"),
    contractions=meanings(à="au aux", de="du des d' d’"),
    by=words("par"),
    of=words("de d'"),
    to=words("à"),
    without=words("sans"),
    negatives=words("ne n' n’ pas jamais ni aucun aucune nul nulle rien non"),
    only=words("seulement que qu' qu’ uniquement"),
    doubts=words("si s' s’ peut-être probablement éventuellement"),
    intending=words(
        "vouloir pouvoir devoir prévoir envisager tenter essayer espérer compter promettre menacer"
    ),
    denying=words("nier démentir exclure éviter empêcher refuser"),
    causing=words("obliger forcer ordonner demander permettre interdire convaincre inviter aider"),
    others=words("autre autres second seconde deuxième"),
)
