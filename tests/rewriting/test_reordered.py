from coreftree.rewriting.reordered import PageWords

PARAGRAPH = "<p>Boats <b>need</b> paint &amp; <a href='care'>tar</a> yearly.</p>"
PAGE = f"<h1>Boats</h1>{PARAGRAPH}{PARAGRAPH}"


def test_a_repeated_passage_is_found_in_each_of_its_places():
    page, chunk = PageWords(PAGE), "Boats paint & yearly.\nneed\ntar"
    first = page.find(chunk, 0)
    second = page.find(chunk, first[1])
    assert PAGE[slice(*first)] == PAGE[slice(*second)] == PARAGRAPH[3:-4] and first[1] < second[0]


def test_words_of_another_text_or_of_the_tags_are_not_found():
    assert PageWords(PAGE).find("Boats need new sails and ropes.", 0) is None
    assert PageWords(PAGE).find("href='care'", 0) is None
