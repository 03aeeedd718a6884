import re

import pytest
import spacy

from spacy_wrapup.text.tokens import Tokens

# A word with a minus is denied, and one with a plus is not.
MARK = re.compile(r"(?<!\w)[+-](?=\w)")
TEXTS = [
    "The -FMLN denied responsibility for the -attack.",
    "The -FMLN has denied any involvement in the -murder.",
    "The -FMLN did not carry out the -attack.",
    "The -FMLN said that it did not carry out the -attack.",
    "The -union denied that it had blocked the -road.",
    "The -union denied blocking the -road.",
    "The +minister denied that -Norvik had paid a -bribe.",
    "The +minister denied reports that Norvik had paid a -bribe.",
    "The +patient denies chest -pain and -nausea.",
    "+Norvik did not deny the +takeover.",
    "-Norvik did not open a -shop in +Paris on +Monday.",
    "The +boiler shows no -rust.",
    "The +explosion caused no -casualties.",
    "The +attack did not damage the -embassy.",
    "No -one was injured in the +attack.",
    "No -cracks, minor +corrosion.",
    "There were no -cracks, -leaks or -rust.",
    "There were no -injuries and only minor +damage.",
    "There was no evidence of -fraud or -theft at the +bank.",
    "There is no sign that the -pipe leaked.",
    "The +well tested negative for -arsenic.",
    "The +water is free of -lead and -mercury.",
    "The water is not free of +lead.",
    "They sell -gluten-free +bread.",
    "+Doctors ruled out -pneumonia.",
    "-Arson was ruled out by +investigators.",
    "Police have not ruled out +arson.",
    "The +scan showed an absence of -fluid.",
    "The +project suffered from a lack of -funds.",
    "The +building lacks -sprinklers.",
    "Neither -Norvik nor -Tessaro bought the -mill.",
    "Ann bought neither the -mill nor the -mine.",
    "-Norvik failed to buy the -mill.",
    "The +pump failed on +Monday.",
    "+Norvik not only bought the +mill but also sold the +mine.",
    "Not only +Norvik bought a +mill.",
    "No fewer than ten +soldiers died.",
    "Ann bought a +mill, not a -mine.",
    "Ann bought not the -mill but the +mine.",
    "+Ann used +water instead of -oil.",
    "+Ann left without a -coat.",
    "+Ann left without paying the -bill.",
    "+Norvik did not comment but sold the +mill.",
    "+Police have not identified the +gunmen.",
    "The audit did not identify any -defects.",
    "+Norvik declined to name the +buyer.",
    "None of the -cables broke.",
    "Nobody but +Ann saw the fire.",
    "-Fever was absent.",
    "+Guards prevented the -theft.",
    "Norvik has no plans to buy -Tessaro.",
    "| +Norvik | +Paris | No |",
    "Norvik did not ship the -lamps from +Paris.",
    "+Order: No. 5",
    "+Damage: no -injuries",
    "-Smoker? No\n+Diabetic? Yes",
    "-Rust - not detected",
    "-Leak: no, +Fire: yes",
    "| -Rust | No |\n| +Dents | Yes |",
    '+Ann said: "No."',
    "-Signs of -corrosion: No",
    "-Leak in +boiler: No",
    "Norvik did not keep the mill, which makes +paper.",
    "The +furnace is not -safe.",
    "The -FMLN is not responsible for the -attack.",
    "Ann did not leave because of the +storm.",
    "Ann did not leave after the +bomb exploded.",
    "Ann did not sell the -mill or buy the -mine.",
    "Norvik no longer makes -lamps.",
    "The shop did not open until +noon.",
    "Never use -bleach.",
    "-Norvik denied the -sale of a -mill to -Dunmarrow.",
    "Ann did not see any -mould in the +cellar.",
    "No -dents but a few +scratches.",
    "Room: +Lab 2\nWater -damage: No\n+Smoke: Yes",
    "-Mould: none\n-Stains: None found\n+Dents: two",
    "+Norvik had no comment on the +offer.",
    "Rivals include, but are not limited to, +Norvik and +Tessaro.",
    "Ann shall return all goods, including without limitation +keys.",
    "The laws of +Ohio govern the lease without regard to +Ohio's +rules.",
    "+Norvik shall not, for a +period of two +years, hire any -clerk.",
    "The lease shall not exceed three +years.",
    "The hoist failed, dropping a +beam.",
    "A +slab broke free from the +wall.",
    "The +herd was declared free of -disease.",
    "There were no -witnesses to the +fall.",
    "There was no evidence of the -theft.",
    "Nothing was stolen from the +bank.",
    "No -one was hurt by the +bomb.",
    "The +yard is clear of -debris.",
    "Tests for -asbestos were negative.",
    "The -asbestos test came back negative.",
    "+Norvik rejected claims that it bought a -mill.",
    "+Norvik rejected the +offer.",
    "It is not true that -Norvik bought the -mill.",
    "Norvik has yet to buy a -mill.",
    "Ann was unable to open the -valve.",
    "+Norvik did not hesitate to sue +Tessaro.",
    "Rebels did not burn +Ann's -house.",
    "Police denied -Ann's -involvement.",
    "Regulators did not oppose +Norvik's +purchase of the +mill.",
]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load("en_core_web_md")
    nlp.add_pipe("wrapup_clean", first=True)
    nlp.add_pipe("wrapup_svo")
    return nlp


@pytest.mark.parametrize("marked", TEXTS)
def test_what_is_denied_and_what_is_not(nlp, marked):
    tokens = Tokens(nlp(MARK.sub("", marked)))
    negated, _ = tokens.grammar.modality(tokens)
    marks = {tokens.at(mark.start() - n): mark[0] for n, mark in enumerate(MARK.finditer(marked))}
    wrong = [tokens.words[word] for word, mark in marks.items() if negated[word] != (mark == "-")]
    assert not wrong
