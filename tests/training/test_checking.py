import json
from dataclasses import replace

import pytest
from treebank import as_dependencies, stories

import coreftree
from coreftree import Chain, CoreftreeWarning
from coreftree.training.plan import Plan

STORIES = stories(12, 0)


def problems(documents, **options):
    defaults = {"system": None, "language": None, "layers": "given", "config": None, "parser": None}
    return Plan.of(**defaults | options).check(documents).problems


@pytest.fixture
def shifted(tmp_path):
    def write(start, end):
        path = tmp_path / "mine.jsonl"
        records = [
            {
                "text": f"{one.text} ",
                "chains": [[[max(m.start + start, 0), m.end + end] for m in c] for c in one.chains],
            }
            for one in STORIES[:3]
        ]
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


def test_a_sound_corpus_is_counted_and_passes(cli, story_files):
    status, out, _ = cli("check", story_files.train, "--json")
    report, documents = json.loads(out), coreftree.read(story_files.train)
    assert (status, report["problems"], report["documents"]) == (0, [], 16)
    assert report["mentions"] == sum(len(chain) for one in documents for chain in one.chains)
    assert report["sample"]["reached_exactly"] == report["mentions"]
    assert {"he", "she"} <= report["sample"]["pronouns"].keys()
    assert "No problem found" in cli("check", story_files.train).out


@pytest.mark.parametrize(
    ("start", "end", "remedy"),
    [(0, -1, "add 1 to each end"), (-1, -1, "add 1 to each end"), (1, 1, "take 1 from each start")],
)
def test_offsets_that_are_off_by_one_are_named_with_their_remedy(cli, shifted, start, end, remedy):
    status, out, _ = cli("check", shifted(start, end))
    assert status == 1
    assert "inside a word" in out
    assert remedy in out


def test_right_offsets_pass(cli, shifted):
    assert cli("check", shifted(0, 0)).status == 0


def test_ends_that_take_in_the_next_mark(tmp_path):
    record = {"text": "I met Anna, and thanked her. She left.", "chains": [[[6, 11], [24, 28], [29, 33]]]}
    (tmp_path / "mine.jsonl").write_text(json.dumps(record))
    assert "take 1 from each" in problems(coreftree.read(tmp_path / "mine.jsonl"))[0]


def test_chinese_offsets_cut_no_words(tmp_path):
    from coreftree.training.offsets import OffsetCheck

    (tmp_path / "zh.jsonl").write_text(json.dumps({"text": "王芳说她很忙。", "chains": [[[0, 2], [3, 4]]]}))
    check = OffsetCheck()
    check.add(coreftree.read(tmp_path / "zh.jsonl")[0])
    assert (check.mentions, check.cutting) == (2, 0)


def test_train_warns_before_it_parses_or_learns(shifted):
    def stop(line):
        raise KeyboardInterrupt

    with pytest.warns(CoreftreeWarning, match="inside a word"), pytest.raises(KeyboardInterrupt):
        coreftree.train(shifted(0, -1), progress=stop)


def test_dev_documents_that_are_also_trained_on():
    with pytest.warns(CoreftreeWarning, match="1 of 2 dev documents are also training"):
        coreftree.train(STORIES[:2], dev=STORIES[1:3], config={"epochs": 1, "hash_bits": 14})


def test_text_that_is_not_in_the_language():
    foreign = [replace(one, words=tuple(f"z{word}" for word in one.words)) for one in STORIES]
    assert any("--language" in problem and "English" in problem for problem in problems(foreign))


def test_chains_that_candidates_do_not_reach():
    def verbs(one):
        found = (one.mention(t, t + 1) for t, tag in enumerate(one.tags) if tag in ("VBD", "."))
        return one.with_chains([Chain(tuple(found))])

    reach, pronouns = problems(list(map(verbs, STORIES)))
    assert "candidates reach only 50%" in reach
    assert "PUNCT" in reach
    assert "pronoun" in pronouns


def test_relations_that_are_not_universal():
    documents = [as_dependencies(one) for one in STORIES]
    foreign = [replace(one, deprels=tuple(label.upper() for label in one.deprels)) for one in documents]
    assert problems(documents) == []
    assert "are not UD's" in problems(foreign)[0]


def test_documents_that_were_not_marked_or_not_to_their_end():
    long = coreftree.Document.from_sentences([["She", "saw", "her", "dog", "."]] * 120, id="long")
    begun = long.with_chains([Chain((long.mention(0, 1), long.mention(2, 3)))])
    assert "have no chains, such as 'long'" in problems([begun, long], language="en")[0]
    assert "no mention in their second half" in problems([begun])[0]
