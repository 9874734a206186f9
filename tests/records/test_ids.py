import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.records.errors import InputError
from ledger.records.ids import paper_id
from ledger.store.layout import card_path, experiment_folder, note_path, paper_of


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        (" arXiv:2401.10000v12 ", "2401.10000"),
        ("arXiv:2401.10000 [quant-ph]", "2401.10000"),
        ("https://arxiv.org/pdf/2401.10000v2.pdf", "2401.10000"),
        ("http://export.arxiv.org/abs/quant-ph/0101001v1?context=x", "quant-ph/0101001"),
        ("https://doi.org/10.48550/arXiv.1411.4028", "1411.4028"),
        ("math.GT/0309136", "math/0309136"),
        ("https://doi.org/10.1016/S0003-4916%2802%2900018-0", "doi:10.1016/s0003-4916(02)00018-0"),
    ],
)
def test_usual_spellings(spelling, expected):
    assert paper_id(spelling) == expected


@pytest.mark.parametrize("spelling", ["", "2401.1", "2401.1000", "2413.00001", "../2401.10000", "２４０１.10000"])
def test_what_is_no_id_is_refused(spelling):
    with pytest.raises(InputError):
        paper_id(spelling)


@given(st.text(st.characters(categories=["L", "N", "P", "S"], max_codepoint=0x17F), min_size=1, max_size=30))
def test_any_doi_has_one_file_inside_papers(suffix):
    paper = paper_id(f"10.1234/{suffix}x")
    assert card_path(paper).count("/") == 2
    assert paper_of(card_path(paper)) == paper_of(note_path(paper)) == paper


@pytest.mark.parametrize("name", ["..", "a/b", "", "a\n"])
def test_a_folder_name_cannot_lead_elsewhere(name):
    with pytest.raises(InputError):
        experiment_folder(name)


@pytest.mark.parametrize(("suffix", "name"), [("aux.2020", "%61ux.2020"), (".a", "%2Ea"), ("auxin", "auxin")])
def test_a_doi_names_a_file_that_every_system_can_check_out(suffix, name):
    assert card_path(f"doi:10.1000/{suffix}") == f"papers/10.1000/{name}.json"
    assert paper_of(f"papers/10.1000/{name}.json") == f"doi:10.1000/{suffix}"
    with pytest.raises(InputError, match="too long"):
        paper_id(f"10.1000/{suffix}{'é' * 50}")
