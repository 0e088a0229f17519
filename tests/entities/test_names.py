"""Names, their types, and which of them are one entity's."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import coreftree
from coreftree.entities.entities import Entities


def named(result):
    return {entity.name: entity for entity in result.entities if entity.named}


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Former Governor Delia Marchetti spoke in Reno.", "Delia Marchetti", "person"),
        ("They hired the geologist Owen Pratt, who lives in Hull.", "Owen Pratt", "person"),
        ("Actor Simon Vance left early.", "Simon Vance", "person"),
        ("Nobody answered Mrs. Pendle.", "Mrs. Pendle", "person"),
        ("The prize went to Ludo van der Meer.", "Ludo van der Meer", "person"),
        ('It was painted by Walter "Red" Dunmore in 1950.', "Walter Dunmore", "person"),
        ("A letter came from the Bank of Northumbria today.", "Bank of Northumbria", "organization"),
        ("She works at Quill & Tanner, Inc. as a clerk.", "Quill & Tanner, Inc.", "organization"),
        ("He joined the Roads and Transport Authority.", "Roads and Transport Authority", "organization"),
        ("Zephra is a Danish rock band.", "Zephra", "organization"),
        ("Brightwell CEO Nora Haddad resigned.", "Nora Haddad", "person"),
        ("We camped beside the Tarn Valley.", "Tarn Valley", "place"),
        ("We flew to Washington, D.C. in May.", "Washington, D.C.", "place"),
        ("We drove to Bourton-on-Avon.", "Bourton-on-Avon", "place"),
        ('They sang "Rain on the Moor" twice.', "Rain on the Moor", "abstract"),
        ("We met the President of the Northern Republic Anna Lindqvist.", "Anna Lindqvist", "person"),
        ("Vice-President Okafor spoke.", "Okafor", "person"),
        ("It went to the Office of the General Counsel.", "Office of the General Counsel", "organization"),
        ("She was taken to Saint Anne Regional Hospital.", "Saint Anne Regional Hospital", "organization"),
        ("He played in the Northern League for Whitby Town.", "Northern League", "organization"),
        ("The song was sung by Chris Varga & Sophie Lindt.", "Sophie Lindt", "person"),
        ("Edda Ström\nStröm is a Swedish skier.", "Edda Ström", "person"),
        ("Dunmore's is closing two shops. Dunmore's was founded in 1950.", "Dunmore's", "organization"),
        ("Dunmore's said that it would close two shops.", "Dunmore's", "organization"),
        ("The talks were led by Han Seo-yun.", "Han Seo-yun", "person"),
        ("It was an Owen Pratt-led team.", "Owen Pratt", "person"),
        ("She is a member of the Royal Academy of Sciences.", "Royal Academy of Sciences", "organization"),
        ("It belongs to Tarvo Trading Co., Ltd. now.", "Tarvo Trading Co., Ltd.", "organization"),
        ("He played for Whitby, FC Tarn, Hull and others.", "FC Tarn", "organization"),
        ("We stayed at Nora's. Nora's dog barked.", "Nora", "person"),
        ("Nora's late again. Nora's been ill.", "Nora", "person"),
    ],
)
def test_a_name_is_whole_and_clean_though_mentioned_once(fast, text, name, kind):
    assert named(fast(text))[name].type == kind


@pytest.mark.parametrize(
    ("text", "name", "aliases"),
    [
        ("Greta Solberg sailed at dawn. The crew trusted Solberg.", "Greta Solberg", ["Solberg"]),
        ("Robert A. Keene wrote to us. Bob Keene signed it.", "Robert A. Keene", ["Bob Keene"]),
        ("The Coastal Rescue Service (CRS) saved ten. CRS needs money.", "Coastal Rescue Service", ["CRS"]),
        ("The UHA objected. Nobody asked the Urban Housing Agency.", "Urban Housing Agency", ["UHA"]),
        ("Halvex Systems Inc. grew fast. Investors like Halvex.", "Halvex Systems Inc.", ["Halvex"]),
        ("Petra Jansen, also known as Mina Blue, is a singer.", "Petra Jansen", ["Mina Blue"]),
        ("Lena Roth (born Helena Rothstein) is a poet.", "Lena Roth", ["Helena Rothstein"]),
        ("Ida Roth (Polish: Ida Rot; born Ada Stein) is a poet.", "Ida Roth", ["Ada Stein"]),
        (
            "Petra Jansen, also known as Mina Blue or DJ Kato, sings.",
            "Petra Jansen",
            ["Mina Blue", "DJ Kato"],
        ),
        ("Rex Hale is the pen name of Samuel Orr.", "Rex Hale", ["Samuel Orr"]),
        ("Corvid Group, formerly Rook Holdings, makes toys.", "Corvid Group", ["Rook Holdings"]),
        ("She chairs Land, Water and Forests (LWF) in Oslo.", "Land, Water and Forests", ["LWF"]),
        ("He runs the Library of the Western Naval College (WNC).", "Western Naval College", ["WNC"]),
        ("She joined the U.S. Grain Trade Council (GTC).", "U.S. Grain Trade Council", ["GTC"]),
        ("The Dayton Otters won. Fans love the Otters.", "Dayton Otters", ["Otters"]),
    ],
)
def test_forms_of_a_name_join_their_entity(fast, text, name, aliases):
    assert list(named(fast(text))[name].aliases) == aliases


@pytest.mark.parametrize("model", ["en", "fast"])
def test_a_name_in_brackets_is_weighed_unless_it_is_an_acronym(model, request):
    resolver = request.getfixturevalue(model)
    apart = named(resolver("Bank of Tarvo (NYSE) rose 3%. The NYSE closed early."))
    assert {"Bank of Tarvo", "NYSE"} <= apart.keys()
    text = "The Danish Road Safety Council (RSF) met. The RSF wants lower limits."
    result = resolver(text)
    assert named(result)["Danish Road Safety Council"].aliases == ("RSF",)
    assert result.explain(text.index("RSF")).rule is None
    assert "Council (RSF) met" in result.rewrite(mentions="all")
    assert "RSF" in named(resolver(text, threshold=0.999))


def test_a_full_name_joins_an_earlier_nickname(fast):
    (entity,) = named(fast("Bob Keene wrote to us. Robert A. Keene signed it.")).values()
    assert {entity.name, *entity.aliases} == {"Bob Keene", "Robert A. Keene"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Paul Ferris met Paula Ferris. Paul Ferris left first.", ["Paul Ferris", "Paula Ferris"]),
        ("Mr. Oakley was out. Mrs. Oakley opened the door.", ["Mr. Oakley", "Mrs. Oakley"]),
        ("The probe sends HDMI-1 signals. The screen takes HDMI-2.", ["HDMI-1", "HDMI-2"]),
        ("Tessen Ltd owns the site. Tessen GmbH rents it.", ["Tessen Ltd", "Tessen GmbH"]),
        ("Carla Diaz (Green Party) won the seat.", ["Carla Diaz", "Green Party"]),
        ("Ida Lincoln was born in Lincoln and died in Lincoln.", ["Ida Lincoln", "Lincoln"]),
    ],
)
def test_different_names_stay_apart(fast, text, names):
    result = fast(text)
    assert set(names) <= named(result).keys()
    assert all(len({m.text for m in chain} & set(names)) < 2 for chain in result.chains)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ivo Marek is a singer. Marek was born to Jan Holub and Eva Holub in Brno.", "Jan Holub"),
        ("Peter Alan Royle (1861–1931), son of Peter A. Royle, was a judge.", "Peter A. Royle"),
        ("In the play, Martin Quill (Martin Okoro) loses his job.", "Martin Okoro"),
    ],
)
def test_a_parent_and_an_actor_are_entities_of_their_own(en, text, name):
    assert named(en(text))[name].aliases == ()


def test_a_repeated_adjective_sets_no_namesake_apart(en):
    result = en("They all pitied poor Ned. The winter had been hard, and poor Ned had no coat.")
    assert [entity.name for entity in result.entities if entity.named] == ["Ned"]


def test_a_name_of_common_nouns_keeps_its_article(en):
    assert en("Soon the Frog Footman sighed. He sat down.").rewrite().endswith(". The Frog Footman sat down.")


def test_a_short_form_in_brackets_is_no_entity_of_its_own(fast):
    assert list(named(fast("Halvex Systems Inc. (Halvex) makes pumps. Halvex grew."))) == [
        "Halvex Systems Inc."
    ]


def test_a_given_chain_does_not_cut_its_entitys_name():
    document = coreftree.load("en-fast")("Tarn Valley Mining Company grew. It hired.").document
    chain = coreftree.Chain((document.mention(1, 4), document.mention(6, 7)))
    (entity,) = Entities(document.with_chains([chain])).public.values()
    assert entity.name == entity.mentions[0].text == "Tarn Valley Mining Company"


def test_a_shared_surname_goes_to_the_subject_of_the_text(en):
    text = "Hugo Brandt was raised by Karl Brandt and Inge Brandt. Brandt studied art."
    assert named(en(text))["Hugo Brandt"].aliases == ("Brandt",)


def test_mentions_include_the_name_inside_an_apposition(fast):
    entity = named(fast("The chairman, Victor Almeida, resigned. He was ill."))["Victor Almeida"]
    assert "Victor Almeida" in [mention.text for mention in entity.mentions]


def test_a_later_description_goes_to_the_name_so_described(fast):
    text = "Zephra is a rock band from Oslo. Critics were slow to notice. The band split in 2004."
    assert named(fast(text))["Zephra"].mentions[-1].text == "The band"


def test_names_in_markup_are_clean_and_mentions_slice_the_source(fast):
    html = "<p><b>Greta</b> Solberg &amp; friends sailed.</p><p>The crew trusted <i>Solberg</i>.</p>"
    result = fast(html, markup="html")
    assert [html[m.start : m.end] for m in named(result)["Greta Solberg"].mentions][-1] == "Solberg"
    assert "<i>Greta Solberg</i>" in result.rewrite(mentions="all")


def test_another_language_gets_entities_from_its_tags():
    words = [["Kari", "Holm", "kom", "."], ["Folk", "så", "Holm", "."]]
    document = coreftree.Document.from_sentences(
        words,
        upos=("PROPN", "PROPN", "VERB", "PUNCT", "NOUN", "VERB", "PROPN", "PUNCT"),
        heads=(2, 0, -1, 2, 5, -1, 5, 5),
        deprels=("nsubj", "flat", "root", "punct", "nsubj", "root", "obj", "punct"),
    )
    [entity] = coreftree.load("xx-fast")(document).entities
    assert (entity.name, entity.aliases) == ("Kari Holm", ("Holm",))


def test_entities_survive_pickle_and_appear_in_the_page(fast):
    result = fast(
        "Greta Solberg founded <Kestrel> Marine Ltd in Bergen.", known=[{"name": "Bergen", "id": 4}]
    )
    assert pickle.loads(pickle.dumps(result)).entities == result.entities
    listing = result.to_html().partition('<details class="ct-entities"')[2].partition("</details>")[0]
    assert listing.index("person") < listing.index("Greta Solberg") < listing.index("organization")


PIECES = [
    "Ann",
    "Lee",
    "Mr.",
    "Acme",
    "Ltd",
    "(",
    ")",
    '"',
    "the",
    "The",
    "Company",
    "means",
    "we",
    "I",
    "you",
    "she",
    "it",
    "and",
    "of",
    ",",
    ".",
    ":",
    "-",
    "&",
    "known",
    "as",
    "aka",
    "hereinafter",
    "2",
    "'s",
    "said",
    "Dear",
    "is",
    "a",
    "band",
    "\n",
    "\n\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_gives_sound_entities(fast, pieces):
    text = " ".join(pieces)
    result = fast(text, known=[{"name": "Acme Ltd", "aliases": ["the Company"]}], author="Ann Lee")
    mentions = [mention for entity in result.entities for mention in entity.mentions]
    assert len(set(mentions)) == len(mentions)
    assert {mention for chain in result.chains for mention in chain} <= set(mentions)
    assert all(text[m.start : m.end] == m.text for m in mentions)
    assert all(entity.name for entity in result.entities)
    assert "".join(chunk.text for chunk in result.chunks(size=20)).split() or not text.strip()
    assert all(result.explain(link.anaphor).chosen.antecedent == link.antecedent for link in result.links)
    result.rewrite(mentions="all", speakers=True)


def test_edits_use_the_usual_name_and_the_entity_keeps_the_fullest(fast):
    result = fast("Edda Ström\n\nEdda Maria Ström is a Swedish skier. Ström won twice.")
    assert "Edda Maria Ström" in named(result)
    assert result.rewrite(mentions="all").endswith(
        "Edda Maria Ström is a Swedish skier. Edda Ström won twice."
    )


def test_they_follows_a_list_of_people(fast):
    text = "Coach Rita Alm and striker Joan Penn left the club in June. They opened a gym."
    assert fast(text).rewrite().endswith("Rita Alm and Joan Penn opened a gym.")


def test_people_listed_with_their_ages_are_named_without_them(fast):
    result = fast("Owen Pratt, 42, and his wife Nora Pratt, 36, were charged. They denied it.")
    assert result.rewrite().endswith(" Owen Pratt and Nora Pratt denied it.")


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("Greta Solberg quickly called Jon Weir. He was out.", "Greta Solberg", "Jon Weir"),
        ("Greta Solberg, the captain, then called Jon Weir.", "Greta Solberg", "Jon Weir"),
        ("Halvex formally named Jon Weir as its head.", "Halvex", "Jon Weir"),
        ("Halvex renamed Postbox to Mailroom last year.", "Halvex", "Mailroom"),
        ("Jon Weir referred to himself as the Harbour Party.", "Jon Weir", "Harbour Party"),
        ("He fought for Halvex Ltd under the ring name Rex Storm.", "Halvex Ltd", "Rex Storm"),
        ("They built a suburb of Perth known as Tarn Hill.", "Perth", "Tarn Hill"),
        ("Jon Weir lends his name to the Harbour Cup.", "Jon Weir", "Harbour Cup"),
        ("Jon Weir or Greta Solberg is coming to fetch you.", "Jon Weir", "Greta Solberg"),
        ("She taught at Marsh College in Perth (now Tayside University).", "Perth", "Tayside University"),
    ],
)
def test_a_cue_word_alone_does_not_equate_two_names(en, text, one, other):
    names = [{entity.name, *entity.aliases} for entity in en(text).entities]
    assert any(one in some for some in names)
    assert not any({one, other} <= some for some in names)


@pytest.mark.parametrize(
    "text",
    [
        "Halvex was later renamed Corvid.",
        "Halvex was sold and renamed Corvid.",
        "Halvex, later renamed Corvid, makes toys.",
        "Halvex changed its name to Corvid.",
        "Halvex or Corvid is a village in Norway.",
    ],
)
def test_a_passive_or_an_aside_gives_an_alias(en, text):
    assert {"Halvex", "Corvid"} in [{entity.name, *entity.aliases} for entity in en(text).entities]
