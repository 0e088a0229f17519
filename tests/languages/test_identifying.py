import pytest

from coreftree.languages.identifying import identify


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", ""),
        ("en", "Bonjour!"),
        ("en", "María García met José Luis Rodríguez in São Paulo. He smiled."),
        ("en", "[WORD] [WORD] [WORD] [WORD] [WORD] [WORD]"),
        ("en", "Acme Corp. buys rival chip maker for $4 billion after regulators drop probe"),
        ("en", "Wang Fang (王芳) teaches in Leeds, and she likes it there."),
        ("en", "Otto von der Linden"),
        ("en", "Luc de Vries, Inês da Costa, Jan van Dam, Rosa de la Vega"),
        ("en", "Jörg Müller\nGünter Schäfer\nBjörn Köhler\nBayer AG\nKäthe Förster"),
        ("en", "Add gnocchi, ricotta, pancetta, zucchini, olive oil"),
        ("en", "Borscht (борщ) may mean"),
        ("en", "What is 中华人民共和国?"),
        ("en", "Find 北京师范大学 on a map"),
        ("en", "Translate صباح الخير يا صديقي"),
        ("zh", "iPhone 15 Pro 的电池很耐用"),
        ("de", "Minister trifft Gewerkschaft in Berlin"),
        ("de", "ANNA KAUFTE EIN AUTO UND IST DAMIT NACH HAUSE GEFAHREN"),
        ("zh", "她来了"),
        ("zh", "陳志明是一位醫生。"),
        ("ar", "وصل خالد"),
        ("fa", "مریم یک کتاب خرید و آن را به برادرش داد. او خیلی خوشحال شد."),
        ("ja", "田中さんは本を買いました。彼はそれを読みました。"),
        ("ru", "Анна купила дом. Она живёт в нём с братом."),
        ("de", "Anna kaufte ein Auto. Sie fährt es jeden Tag."),
        ("es", "Marta compró una casa. Ella vive allí con su hermano."),
        ("fr", "Marie a acheté une maison. Elle y habite avec son frère."),
        ("nl", "Piet heeft een huis gekocht. Hij woont er met zijn broer."),
        ("no", "Kari kjøpte et hus i fjor. Hun bor der sammen med broren sin."),
    ],
)
def test_the_language_of_a_text(code, text):
    assert identify(text).code == code


def test_a_text_too_short_to_tell_is_not_sure():
    assert not identify("Anna kam.").sure


def test_an_expected_language_settles_only_what_the_text_does_not():
    texts = ("Anna kam.", "She left.", "她来了", "Marie a acheté une maison. Elle y habite avec son frère.")
    assert [identify(text, "de").code for text in texts] == ["de", "en", "zh", "fr"]
