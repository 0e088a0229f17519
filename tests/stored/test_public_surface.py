from stored.pins import FOLDER
from stored.surface import surface


def test_no_name_argument_flag_setting_or_field_of_release_0_1_0_has_gone():
    released = (FOLDER / "surface-1.txt").read_text().splitlines()
    assert len(released) > 500
    assert sorted(set(released) - set(surface())) == []
