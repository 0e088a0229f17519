"""Learning from gold chains which tags, phrase labels and name labels mark mentions, pronouns and names.

Fernandes et al. 2014, section 7.4, draw their pronoun lists so. No label is known by its spelling.

- Nouns are the tags that best give each mention one head.
- Names are noun tags whose words have capitals, lie in marked names, or recur in one document only.
- Pronouns are tags of few, widespread words that are often a mention by themselves.
- A paradigm ("ich", "mich") holds pronouns that nearly always corefer when no punctuation parts them.
- Noun phrases are labels whose phrases are often a mention, or one plus a function word.

Trees then become dependencies, since many treebanks have no phrase for a lone noun. Tags without trees are
read in noun chunks. An unseen tag counts as the one that begins most like it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from coreftree.document import Document
from coreftree.languages import Language
from coreftree.languages.language import words
from coreftree.languages.tag_set import TagSet
from coreftree.languages.treebank import category
from coreftree.mentions.pronoun_list import learn_paradigms
from coreftree.mentions.word_classes import Range, WordClasses, gold_ranges

# Word classes show in far less text than a large corpus has, and the sample is held in memory.
_SAMPLE_TOKENS = 200_000
_ONTONOTES_NAMES = words(
    "PERSON NORP FAC ORG GPE LOC PRODUCT EVENT WORK_OF_ART LAW LANGUAGE DATE TIME PERCENT MONEY QUANTITY "
    "ORDINAL CARDINAL"
)


def learn_language(documents: Sequence[Document], language: Language) -> Language:
    """The language with what these documents' labels mean, where its own tables do not say."""
    if language.tag_set is not None:
        return language
    labelled = [one for one in sample(documents, _SAMPLE_TOKENS) if one.chains and one.upos is None]
    tagged = [document for document in labelled if document.tags is not None]
    # A front end gives an unparsed document tags and trees that are better than any learned here.
    parsed = [one for one in tagged if one.constituents is not None or language.front_end is None]
    foreign = 2 * sum(not knows_labels(language, document) for document in parsed) > len(parsed)
    tag_set = _learn_syntax(parsed, language) if foreign else TagSet()
    used = {name.label for document in tagged for name in document.names or ()}
    if "PERSON" not in used and not used <= _ONTONOTES_NAMES:
        upos = tag_set.upos or language.treebank.upos
        tag_set = replace(tag_set, names=_learn_names(tagged, {t for t in upos if upos[t] == "PRON"}))
    return language.with_tag_set(tag_set) if tag_set.upos or tag_set.names else language


def sample(documents: Sequence[Document], tokens: int) -> list[Document]:
    """Whole documents from all over a corpus, until there are that many tokens."""
    chosen, total = [], 0
    # Steps of the golden ratio spread evenly however few are taken.
    for number in sorted(range(len(documents)), key=lambda number: number * 0.6180339887 % 1):
        chosen.append(document := documents[number])
        total += len(document.words)
        if total >= tokens:
            break
    return chosen


def knows_labels(language: Language, document: Document) -> bool:
    """Whether most of the document's tags, and a label for noun phrases, are in the language's tables."""
    treebank = language.treebank
    counts = Counter(document.tags or ())
    plain = {tag: treebank.reduce(tag)[0] if treebank.reduce else tag for tag in counts}
    known = sum(count for tag, count in counts.items() if plain[tag] in treebank.upos)
    phrases = [category(span.label) for span in document.constituents or ()]
    has_noun_phrases = len(phrases) < 50 or not treebank.noun_phrases.isdisjoint(phrases)
    return known >= 0.7 * counts.total() and has_noun_phrases


def _learn_syntax(documents: Sequence[Document], language: Language) -> TagSet:
    classes = WordClasses(documents, language.normalise)
    upos = dict(classes.upos)
    exact, with_adposition, totals, adpositions = _count_phrases(documents, classes)
    rates = {label: exact[label] / (total + 5) for label, total in totals.items()}
    best = max(rates.values(), default=0)
    adpositional = {
        label for label in totals if with_adposition[label] > max(exact[label], 0.4 * best * totals[label])
    }
    nominal = {label for label, rate in rates.items() if rate > 0.25 * best} - adpositional
    for tag, count in classes.counts.items():
        if upos[tag] == "X" and sum(adpositions[label, tag] for label in adpositional) > 0.08 * count:
            upos[tag] = "ADP"
    upos |= dict.fromkeys(_conjunctions(documents, upos), "CCONJ")
    labels = {category(span.label) for document in documents for span in document.constituents or ()}
    return TagSet(
        upos=dict(sorted(upos.items())),
        head_last=classes.head_last,
        before=classes.modifiers(-1),
        after=classes.modifiers(1),
        noun_phrases=tuple(sorted(nominal)),
        adposition_phrases=tuple(sorted(adpositional)),
        other_phrases=tuple(sorted(labels - nominal - adpositional)),
        pronouns=learn_paradigms(documents, {t for t in upos if upos[t] == "PRON"}, language.normalise),
    )


def _count_phrases(
    documents: Sequence[Document], classes: WordClasses
) -> tuple[Counter[str], Counter[str], Counter[str], Counter[tuple[str, str]]]:
    """By label: the phrases that are a mention, those that are one plus a function word, and all.

    The last count is of that word's tag, by label. A whole sentence says nothing of its label.
    """
    exact, extended, totals = Counter[str](), Counter[str](), Counter[str]()
    adpositions = Counter[tuple[str, str]]()
    function_tags = {tag for tag, universal in classes.upos.items() if universal == "X"}
    for document in documents:
        gold, sentences, tags = gold_ranges(document), set(document.sentences), document.tags or ()
        innermost = {(start, end): category(label) for start, end, label in document.constituents or ()}
        for (start, end), label in innermost.items():
            if (start, end) in sentences:
                continue
            totals[label] += 1
            if (start, end) in gold:
                exact[label] += 1
                continue
            for extra, rest in ((start, (start + 1, end)), (end - 1, (start, end - 1))):
                if rest in gold and tags[extra] in function_tags:
                    extended[label] += 1
                    adpositions[label, tags[extra]] += 1
                    break
    return exact, extended, totals, adpositions


def _conjunctions(documents: Sequence[Document], upos: dict[str, str]) -> list[str]:
    """Function words that often stand between two phrases of one label, or two words of one tag."""
    between, counts = Counter[str](), Counter[str]()
    for document in documents:
        tags, phrases = document.tags or (), document.constituents or ()
        wholes = {(start, end) for start, end, _ in phrases}
        ending, starting = defaultdict(list), defaultdict(list)
        for start, end, label in chain(phrases, ((t, t + 1, tag) for t, tag in enumerate(tags))):
            ending[end].append((start, category(label)))
            starting[start].append((end, category(label)))
        for token, tag in enumerate(tags):
            if upos[tag] == "X":
                counts[tag] += 1
                between[tag] += any(
                    left == right and (start, end) in wholes
                    for start, left in ending[token]
                    for end, right in starting[token + 1]
                )
    return [tag for tag, count in between.items() if count >= max(5, 0.08 * counts[tag])]


def _learn_names(documents: Sequence[Document], pronoun_tags: set[str]) -> dict[str, str]:
    """Labels whose names are often mentions. People are those that a pronoun most often takes up."""
    totals, marked, taken_up = Counter[str](), Counter[str](), Counter[str]()
    for document in documents:
        tags = document.tags or ()
        pronoun_follows = dict.fromkeys(gold_ranges(document), False)
        for members in document.chains:
            for mention, later in pairwise(members):
                if later.token_end - later.token_start == 1 and tags[later.token_start] in pronoun_tags:
                    pronoun_follows[mention.token_start, mention.token_end] = True
        for start, end, label in document.names or ():
            totals[label] += 1
            found = [pronoun_follows[span] for span in _around(start, end) if span in pronoun_follows]
            marked[label] += bool(found)
            taken_up[label] += any(found)
    rates = {label: marked[label] / (total + 5) for label, total in totals.items()}
    labels = [label for label in sorted(rates) if rates[label] > 0.3 * max(rates.values())]
    personal = {label: taken_up[label] / (marked[label] + 20) for label in labels}
    return {label: "PERSON" if personal[label] > 0.7 * max(personal.values()) else label for label in labels}


def _around(start: int, end: int) -> Iterable[Range]:
    """A name's mention may have an article, a title or a possessive mark."""
    return ((start - before, end + after) for before in range(3) for after in range(2))
