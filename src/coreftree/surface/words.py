"""The types of entities, and the words that names have in many languages."""

from __future__ import annotations

from coreftree.languages.language import table, words

PERSON, ORGANIZATION, PLACE = "person", "organization", "place"
TYPES = (PERSON, ORGANIZATION, PLACE, "event", "object", "abstract", "time", "animal", "plant", "substance")

# All words are in lower case and without full stops.
GENERATIONS = words("jr sr ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi")

CLUB_FORMS = words("fc afc")
"""The legal forms that may also open a name."""
LEGAL_FORMS = {
    **{form: form for form in words("llc llp lp plc gmbh ag sa nv bv ab oy pty spa srl") | CLUB_FORMS},
    **table({"inc incorporated": "inc", "corp corporation": "corp", "ltd limited": "ltd"}),
    **table({"co company": "co"}),
}
"""Each with the spelling by which it is compared."""
CORPORATE = frozenset(LEGAL_FORMS) | words("group holdings holding international football club")
"""Words that can drop from the end of a name and leave it the name of the same body."""

NICKNAMES = table({
    "bill billy": "william", "bob bobby": "robert", "dick rick": "richard", "jim jimmy": "james",
    "jack johnny": "john", "joe": "joseph", "mike mick": "michael", "tom tommy": "thomas", "dave": "david",
    "ted ned eddie ed": "edward", "tony": "anthony", "chuck charlie": "charles", "harry hank": "henry",
    "andy": "andrew", "steve": "stephen", "larry": "lawrence", "nick": "nicholas", "danny": "daniel",
    "liz beth betty": "elizabeth", "kate kathy katie kitty": "katherine", "peggy maggie": "margaret",
    "sue susie": "susan", "jenny": "jennifer", "ben": "benjamin", "sam": "samuel", "dan": "daniel",
    "tim": "timothy", "ron": "ronald", "ken": "kenneth", "rob": "robert", "don": "donald",
    "jeff": "jeffrey", "greg": "gregory", "matt": "matthew", "pete": "peter", "doug": "douglas",
    "phil": "philip", "josh": "joshua", "pam": "pamela", "trish patty": "patricia", "becky": "rebecca",
    "debbie": "deborah", "vicky": "victoria", "cathy": "catherine", "jake": "jacob", "sasha": "alexander",
})  # fmt: skip

OPENING_QUOTES, CLOSING_QUOTES = words("\" “ ‘ ' `` «"), words("\" ” ’ ' '' »")
QUOTES = OPENING_QUOTES | CLOSING_QUOTES
