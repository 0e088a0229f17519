from stored.pins import FOLDER
from stored.surface import surface


def test_no_name_argument_flag_setting_or_field_that_the_released_docs_show_has_gone():
    released = (FOLDER / "surface.txt").read_text().splitlines()
    assert len(released) > 400
    assert sorted(set(released) - set(surface())) == []
