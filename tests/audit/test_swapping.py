from collections import Counter
from dataclasses import replace

import coreftree
from coreftree.audit.corpus import annotate, entities_of
from coreftree.audit.swapping import swap_names
from coreftree.languages import get_language
from coreftree.mentions.lexicon import load_lexicon

TEXT = "[1 Anna] met [2 Zorblat] . [2 Zorblat] saw the Senate . [1 Anna] thanked [2 him] ."


def swapped(document, seed=0, train=()):
    return swap_names(*annotate([[document], train], get_language("en")), seed)


def test_names_change_consistently_and_nothing_else_does(document):
    before = document("a", TEXT)
    before = replace(before, speakers=("Anna_2",) * len(before.words), lemmas=before.words)
    (after,), changed = swapped(before)
    pairs = {(old, new) for old, new in zip(before.words, after.words, strict=True) if old != new}
    new = dict(pairs)
    assert (changed, len(pairs), set(new)) == (4, 2, {"Anna", "Zorblat"})
    assert all(word.istitle() for word in new.values())
    assert after.text == " ".join(after.words)
    assert [m.text for m in after.chains[0]] == [new["Anna"]] * 2
    assert (after.speakers[0], after.lemmas) == (f"{new['Anna']}_2", after.words)
    assert (entities_of(after), after.heads) == (entities_of(before), before.heads)
    lexicon = load_lexicon(get_language("en").lexicon)
    assert lexicon[new["Anna"].lower()].given == "feminine"


def test_a_name_that_training_holds_is_never_the_substitute(document):
    before = document("a", TEXT)
    first = swapped(before)[0][0]
    assert swapped(before)[0][0] == first != swapped(before, seed=1)[0][0]
    second = swapped(before, train=[first])[0][0]
    assert {second.words[0], second.words[2]}.isdisjoint(first.words)


def test_a_system_that_memorises_names_drops(audit, tiny):
    command = "links", "key.conllu", "--train", "train.conllu", "--response", "key.conllu"
    assert "swap" not in audit(*command, "--write-swapped", "swapped.conllu")
    documents = coreftree.read("swapped.conllu")
    assert audit(*command, "--swapped-response", "swapped.conllu")["swap"][0][:4] == ("CoNLL", 100, 100, 0)
    # Without the chains of Anna and Boris, 4 of the 7 links are left.
    coreftree.write([d.with_chains(d.chains[1:]) for d in documents], "forgot.conllu")
    metric, original, after, drop, _ = audit(*command, "--swapped-response", "forgot.conllu")["swap"][1]
    assert (metric, original, round(after, 2), round(drop, 2)) == ("MUC", 100, 72.73, 27.27)


def test_a_foreign_tag_set_gives_names_pronouns_and_swaps(data, tmp_path, audit):
    key, *train = coreftree.read(data / "gerdracor" / "train.conll.gz")[:6]
    for name, documents in (("key", key), ("train", train)):
        coreftree.write(documents, tmp_path / f"{name}.conll")
    files = tmp_path / "key.conll", "--train", tmp_path / "train.conll", "--response", tmp_path / "key.conll"
    tables = audit("links", *files, "--language", "de", "--write-swapped", tmp_path / "swapped.conll")
    links = {row[:2]: row[2] for row in tables["links"]}
    assert links["pronominal", "pronominal"] > links["proper", "proper"] > 0
    [after] = coreftree.read(tmp_path / "swapped.conll")
    changed = Counter(tag for tag, a, b in zip(key.tags, key.words, after.words, strict=True) if a != b)
    assert changed["NE"] > 0.7 * changed.total() > 0
