FILLER = (
    "The harbour froze in January. Its boats lay idle, and the fishermen mended their nets. "
    "Peter Lund counted the barrels. He wrote the number in a ledger and closed it.\n\n"
)


def names_by_chain(result, *names):
    return [found for chain in result.chains if (found := [m.text for m in chain if m.text in names])]


def test_a_name_from_the_first_page_and_the_last_is_one_chain(en):
    text = f"Margarethe Okonkwo opened the shop.\n\n{FILLER * 300}Margarethe Okonkwo closed the shop."
    assert names_by_chain(en(text), "Margarethe Okonkwo") == [["Margarethe Okonkwo"] * 2]


def test_a_character_who_returns_on_every_page_is_one_chain(en):
    assert names_by_chain(en(FILLER * 300), "Peter Lund") == [["Peter Lund"] * 300]
