"""Defined terms."""

import pytest

import coreftree

FILLER = "Prices rose in the spring, and many farms cut costs. " * 120


@pytest.mark.parametrize(
    ("definition", "use", "expected"),
    [
        ('Tarvo Ltd (the "Supplier") signs.', "The Supplier shall deliver.", "Tarvo Ltd shall deliver."),
        ("Tarvo Ltd (“Seller”) signs.", "Seller’s duties end.", "Tarvo Ltd’s duties end."),
        (
            'Tarvo Ltd, a Scottish company with offices in Perth (the "Vendor"), signs.',
            "Nobody may sue the Vendor.",
            "Nobody may sue Tarvo Ltd.",
        ),
        ("Ines Duarte, hereinafter the Borrower, signs.", "The Borrower must pay.", "Ines Duarte must pay."),
        (
            'Ines Duarte (hereinafter referred to as "Lessee") signs.',
            "The keys go to the Lessee.",
            "The keys go to Ines Duarte.",
        ),
        (
            'The terms "we" and the "Group" in this report refer to Tarvo Mining plc and its subsidiaries.',
            "We thank the Board of the Group.",
            "Tarvo Mining plc thanks the Board of Tarvo Mining plc.",
        ),
        ('Tarvo Ltd and its units are referred to as "we" or "us".', "Write to us.", "Write to Tarvo Ltd."),
        ('References in this report to "we" are to Tarvo Ltd.', "We grew.", "Tarvo Ltd. grew."),
        ('"Client" means Ines Duarte.', "The Client may cancel.", "Ines Duarte may cancel."),
        (
            'References to "Tarvo," "we," "us" and "our" are references to Tarvo Mining plc.',
            "We sell ore, and our costs are low.",
            "Tarvo Mining plc sells ore, and Tarvo Mining plc's costs are low.",
        ),
        (
            'Tarvo Inc. (together with its subsidiaries, the "Company" or "we") mines zinc.',
            "We have no debt, and the Company pays tax.",
            "Tarvo Inc. has no debt, and Tarvo Inc. pays tax.",
        ),
    ],
)
def test_a_definition_binds_its_term(fast, definition, use, expected):
    rewritten = fast(f"{definition} {use}").rewrite(mentions="all", speakers=True)
    assert rewritten.endswith(expected)


@pytest.mark.parametrize(
    "text",
    [
        'Ann owns shares of Tarvo Ltd (the "Shares"). The Shares are pledged.',
        'Tarvo Ltd and Ines Duarte (together, the "Parties") agree. All Parties know the Parties\' duties.',
        'Tarvo Ltd (the "Company") signs. The Company Secretary keeps a copy.',
        'Tarvo Ltd (the "Supplier") signs. Any Supplier may bid.',
    ],
)
def test_other_terms_and_uses_stay(fast, text):
    assert fast(text).rewrite(mentions="all") == text


@pytest.mark.parametrize("model", ["en-fast", "sieves"])
def test_a_term_holds_at_any_distance_and_explain_says_so(model):
    text = f'Tarvo Ltd (the "Supplier") signs. {FILLER}The Supplier shall deliver.'
    result = coreftree.load(model)(text)
    [entity] = [entity for entity in result.entities if entity.name == "Tarvo Ltd"]
    assert (entity.aliases, entity.mentions[-1].text) == (("the Supplier",), "The Supplier")
    assert 'defines "Supplier" as Tarvo Ltd' in str(result.explain(entity.mentions[-1]))


def test_the_chains_of_a_bundled_model_follow_the_definition(fast):
    result = fast(f'Tarvo Ltd (the "Supplier") signs. {FILLER}The Supplier shall deliver.')
    [chain] = [chain for chain in result.chains if chain.mentions[-1].text == "The Supplier"]
    assert chain.mentions[0].text.startswith("Tarvo Ltd")


def test_a_new_definition_holds_from_there_on(fast):
    text = 'Tarvo Ltd (the "Buyer") signs. The Buyer pays.\n\nEnsio Oy (the "Buyer") signs. The Buyer waits.'
    rewritten = fast(text).rewrite(mentions="all")
    assert "Tarvo Ltd pays" in rewritten
    assert "Ensio Oy waits" in rewritten


@pytest.mark.parametrize(
    "definition",
    [
        'Tarvo Ltd and Ines Duarte (together, the "Parties") agree.',
        'This lease binds Tarvo Ltd (the "Lessor") and Ines Duarte (the "Tenant") (jointly the "Parties").',
        'Tarvo Ltd and Ines Duarte are collectively referred to as the "Parties".',
        '"Parties" means Tarvo Ltd and Ines Duarte.',
    ],
)
def test_a_plural_term_has_its_members(fast, definition):
    use = "The Parties will meet."
    [chunk] = fast(f"{definition}\n\n{use}").chunks([use])
    assert chunk.rewritten == "Tarvo Ltd and Ines Duarte will meet."
    assert chunk.context == "Tarvo Ltd and Ines Duarte"
    assert {"Tarvo Ltd", "Ines Duarte"} <= {entity.name for entity in chunk.entities}


@pytest.mark.parametrize(
    ("definition", "term", "meaning"),
    [
        ('Ines Duarte, a manager of Tarvo Ltd (the "Company"), signs.', "the Company", "Tarvo Ltd"),
        ('Ines Duarte, a manager of Tarvo Ltd (the "Manager"), signs.', "the Manager", "Ines Duarte"),
        ('Belmar Inc., a unit of Tarvo Ltd (the "Guarantor"), signs.', "the Guarantor", "the Guarantor"),
        ('The owners of Tarvo Ltd (the "Vendors") sign.', "the Vendors", "the Vendors"),
        ('"Region" means Norway, Sweden and Finland.', "the Region", "the Region"),
        ('"Staff" means Ines Duarte or any deputy.', "the Staff", "the Staff"),
        ('"Vendor" means Tarvo Ltd, Perth, Scotland.', "the Vendor", "Tarvo Ltd"),
        ('Whoever signs for a Work (the "Signer") is bound.', "the Signer", "the Signer"),
        ('She lets 9 Mill Lane, Perth (the "Premises").', "the Premises", "the Premises"),
    ],
)
def test_a_term_is_not_given_to_a_name_that_only_stands_near(en, definition, term, meaning):
    rewritten = en(f"{definition} Nobody may harm {term}.").rewrite(mentions="all")
    assert f"Nobody may harm {meaning}" in rewritten
