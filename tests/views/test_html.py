from dataclasses import replace
from itertools import pairwise

import pytest
from annotated import annotated

from coreftree.document import Chain, Document, Link
from coreftree.document.explanation import Explanation, Option, Reason
from coreftree.views import html
from coreftree.views.html import View, render_fragment, render_page

KEYS = annotated("[1 Anna] lost [2 [1@0.8 her] keys/NNS]. [1@0.9 She] found [2@0.7 them].")


def view_of(document, reason="the genders agree"):
    links = [Link(*pair) for chain in document.chains for pair in pairwise(chain.mentions)]
    antecedents = {link.anaphor: link.antecedent for link in links}

    def explain(mention):
        chosen = Option(antecedents.get(mention), mention.confidence)
        return Explanation(mention, chosen, (Option(None, 0.1),), (Reason((reason,), 1.5, "G"),))

    return View(document, links, explain)


def page_of(*views):
    return "".join(render_page(views))


@pytest.fixture
def show(browser):
    """Open some HTML, which must neither raise an error nor ask for anything."""
    page = browser.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: faults.append(request.url))

    def load(content):
        page.set_content(content)
        return page

    yield load
    page.close()
    assert faults == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_hover_lights_a_chain_and_a_click_explains(show):
    page = show(page_of(view_of(KEYS)))
    she = page.locator(".ct-m", has_text="She")
    she.hover()
    assert texts(page, ".ct-lit") == ["Anna", "her", "She"]
    she.click()
    assert texts(page, ".ct-antecedent") == ["her"]
    assert texts(page, ".ct-tree button") == ["Anna", "her80%", "She90%"]
    assert page.locator(".ct-tree path").count() == 2
    assert texts(page, ".ct-reason") == ["+1.50the genders agree"]


def test_keyboard(show):
    page = show(page_of(view_of(KEYS)))
    for key in ("Tab", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert texts(page, ".ct-m.ct-chosen") == ["them"]
    page.keyboard.press("Escape")
    assert texts(page, ".ct-chains bdi") == ["Anna", "her keys"]


def test_markup_stays_text(show):
    words = ["</script>", "<b>bold</b>", "&amp;", "<!--", '"quoted"']
    document = Document.from_sentences([words], id="</title><b>id</b>")
    document = document.with_chains([Chain(tuple(document.mention(i, i + 1) for i in range(5)))])
    page = show(page_of(view_of(document, reason="<b>why</b>")))
    page.locator(".ct-m").nth(1).click()
    assert texts(page, ".ct-text") == [document.text]
    assert texts(page, ".ct-tree bdi") == words
    assert page.locator("b").count() == 0


def test_crossing_discontinuous_and_zero_mentions(show):
    document = Document("odd", "a b c d", ("a", "b", "c", "_", "d"), (0, 2, 4, 6, 6), (1, 3, 5, 6, 7), (0,))
    gapped = document.mention(0, 5, parts=((0, 1), (4, 5)))
    mentions = [document.mention(0, 2), document.mention(1, 3), document.mention(3, 4), gapped]
    page = show(page_of(View(document.with_chains(Chain((mention,)) for mention in mentions))))
    assert [texts(page, f'[data-n="{n}"]') for n in (1, 2, 3, 4)] == [["a b"], ["b", " c"], [""], ["a", "d"]]
    page.locator(".ct-zero").click()
    assert texts(page, ".ct-tree bdi") == ["∅"]


def test_right_to_left_text_starts_at_the_right(show):
    page = show(page_of(View(annotated("[1 مريم] قالت [1 هي] هنا"))))
    first, second = (span.bounding_box() for span in page.locator(".ct-m").all())
    text = page.locator(".ct-text").bounding_box()
    assert first["x"] > second["x"] > text["x"] + text["width"] / 2


def test_fragments_keep_to_themselves(show):
    page = show('<p class="ct-m">outside</p>' + render_fragment(view_of(KEYS)) * 2)
    page.locator(".coreftree").last.locator(".ct-m").first.click()
    assert [view.locator(".ct-tree").count() for view in page.locator(".coreftree").all()] == [0, 1]
    assert page.locator("p").evaluate("p => getComputedStyle(p).cursor") == "auto"


def test_dark_scheme(show):
    page = show(page_of(View(KEYS)))
    page.emulate_media(color_scheme="dark")
    assert (
        page.locator(".coreftree").evaluate("e => getComputedStyle(e).backgroundColor") == "rgb(26, 29, 35)"
    )


def test_a_long_document_keeps_its_text_and_says_where_explanations_stop(show, monkeypatch):
    monkeypatch.setattr(html, "MAX_EXPLAINED", 10)
    document = annotated("[1 Anna] left.\n\n" + "[1 She] ran to the shop.\n" * 200)
    page = show(page_of(view_of(document)))
    assert page.locator(".ct-block").count() > 1
    assert texts(page, ".ct-text") == [document.text]
    page.locator(".ct-m").nth(12).click()
    assert "Only the first 10 mentions" in page.locator(".ct-panel").text_content()


def test_a_page_holds_any_number_of_documents():
    assert "No documents." in page_of()
    assert page_of(View(KEYS), View(replace(KEYS, chains=()))).count("<section") == 2


def test_a_mention_within_an_arabic_word_is_not_padded_apart_from_it():
    document = Document("text", "خالد كتابه", ("خالد", "كتاب", "ه"), (0, 5, 9), (4, 9, 10), (0,))
    document = document.with_chains([Chain((document.mention(0, 1), document.mention(2, 3)))])
    page = page_of(View(document))
    assert page.count('ct-joined"') == 1 and 'كتاب<span class="ct-m ct-c0 ct-joined"' in page
