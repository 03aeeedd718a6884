"""Classes of English verbs, by the grammar that they take."""

from spacy_wrapup.lang.en.words import words

# "elected her chairman"
NAMING = words(
    "appoint elect name nominate declare proclaim designate crown vote rename reelect dub"
)
# "persuaded her to leave": the object does what the infinitive says.
OBJECT_CONTROL = words(
    "advise allow appoint ask assign authorise authorize beg cause challenge choose command"
    " commission compel convince direct enable encourage entitle expect forbid force get help hire"
    " induce instruct invite lead name oblige order permit persuade press pressure prompt push"
    " recruit remind request require select teach tell urge want warn"
)
# "saw her leave"
BARE_CONTROL = words("help let make see hear watch leave keep")
# "seems safe"
LINKING = words("appear be become feel get grow look prove remain seem sound stay turn")
# "was pleased" is no passive.
FEELINGS = words(
    "ashamed bored concerned confused delighted determined disappointed excited interested pleased"
    " relieved satisfied scared surprised tired worried"
)
INTRANSITIVE = words(
    "advance agree appear apologise apologize arise arrive be collapse come complain depart die"
    " disappear emerge escape exist expire explode fail fall flee go happen intervene laugh listen"
    " live occur protest recover remain resign respond retire retreat return rise sit sleep smile"
    " speak stand stay surrender travel vanish wait walk work"
)
# "the day she left": what follows these nouns has no gap for them to fill.
CIRCUMSTANCES = words("day week month year night morning time moment way reason place fact")
# What follows these has not happened, or did not.
INTENDING = words(
    "agree aim ask attempt consider contemplate demand expect hope intend mean need offer plan"
    " pledge prepare promise propose recommend request schedule seek threaten try urge vow want"
    " wish"
)
DENYING = frozenset({*words("avoid decline deny fail lack neglect prevent refuse"), "rule out"})
# With these, "not" denies only the knowing: "did not name the buyer" leaves a buyer.
KNOWING = words(
    "announce comment confirm disclose elaborate explain forget identify know mention name"
    " remember report reveal say specify understand"
)
