import pytest


@pytest.fixture
def page(browser, service):
    """A tab, in which no script may fail and nothing may be asked of another host."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda each: each.url.startswith((service.url, "data:")) or faults.append(each.url))
    yield page
    page.close()
    assert faults == []


def test_a_pasted_text_is_shown_with_its_chains(page, service):
    tag = "<img src=x onerror=boom()>"
    page.goto(service.url)
    page.get_by_role("textbox", name="Text", exact=True).fill(f"Anna Berg left. She was tired.\n\n{tag}")
    page.get_by_role("button", name="Resolve").click()
    page.get_by_label("Token").fill(service.token)
    page.get_by_role("button", name="Resolve").click()
    view = page.frame_locator("#view")
    view.locator(".ct-m", has_text="She").click()
    assert "Anna Berg" in view.locator(".ct-panel").inner_text()
    assert tag in view.locator(".ct-text").inner_text()
    assert page.locator("#rewritten").inner_text() == f"Anna Berg left. Anna Berg was tired.\n\n{tag}"

    page.locator("#text").evaluate("box => box.value = 'word '.repeat(30000)")
    page.get_by_role("button", name="Resolve").click()
    page.get_by_text("more than 100,000 bytes").wait_for()
    assert page.locator("#view").is_hidden()


def test_the_api_docs_show_each_route(page, service):
    page.goto(f"{service.url}/docs")
    page.locator(".opblock-summary-path").first.wait_for()
    routes = {text.strip() for text in page.locator(".opblock-summary-path").all_text_contents()}
    assert routes == {"/resolve", "/standalone", "/link", "/health"}


def test_the_examples_in_the_schema_work_and_their_answers_fit_it(service):
    from coreftree.service import bodies

    for name in ("Resolve", "Standalone", "Link"):
        [example] = getattr(bodies, f"{name}Body").model_json_schema()["examples"]
        response = service.client.post(f"/{name.lower()}", json=example)
        getattr(bodies, f"{name}Answer").model_validate_json(response.content)
