import contextlib
from html.parser import HTMLParser

import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.records.card import Card, Note
from ledger.records.experiment import Spec
from ledger.records.markdown import escape, one_line
from ledger.records.parse import InvalidFileError, parse_json, parse_markdown, parse_toml, parse_yaml
from ledger.records.serial import to_yaml
from ledger.records.settings import Settings

SPEC = "family: ansatz\nhypothesis: no\ncandidate: {}\npredict: lower\n"


def test_yaml_is_read_as_people_mean_it():
    spec = parse_yaml(SPEC + "papers: [2401.10000, 0704.0010]\nproblem: {h: 1e-3, seed: 010}", Spec, "f")
    assert (spec.hypothesis, spec.papers) == ("no", ["2401.10000", "0704.0010"])
    assert spec.problem == {"h": 0.001, "seed": "010"}


@given(st.one_of(st.floats(allow_nan=False, allow_infinity=False), st.text(), st.sampled_from(["1e3", 1234.5678])))
def test_yaml_that_we_write_reads_back(value):
    text = SPEC + to_yaml({"problem": {"value": value}})
    assert parse_yaml(text, Spec, "f").problem == {"value": value}


@pytest.mark.parametrize(
    ("parse", "model", "text", "message"),
    [
        (parse_yaml, Spec, SPEC + "seed: 3", "f:5: seed: unknown field; did you mean 'seeds'"),
        (parse_yaml, Spec, SPEC + "predict: higher", "f:5: not YAML: 'predict' is given twice"),
        (parse_yaml, Spec, "a: &a [1]\nb: *a", "f:2: not YAML: aliases"),
        (parse_yaml, Spec, "[" * 5000, "f:1: not YAML"),
        (parse_markdown, Note, "---\nvote: love\n---\n", "f:2: vote: Input should be 'like' or 'dislike', not 'love'"),
        (parse_markdown, Note, "---\nvote: like\n", "no closing"),
        (parse_toml, Settings, '[site]\n[budget]\nprofile = "huge"', "f:3: budget.profile"),
        (parse_toml, Settings, "[budget]\nprofile = low", "f:2: not TOML"),
        (parse_toml, Settings, "format = 2", "Upgrade ledger"),
        (parse_json, Card, '{"id": NaN}', "^f: not JSON: NaN is not a finite number$"),
        (parse_yaml, Spec, "# é\nhypothesis: \x1b[1m", "f:2: not YAML: unacceptable character"),
        (parse_json, Card, "{\n<<<<<<< HEAD", "f:2: not JSON"),
    ],
)
def test_a_problem_names_the_place_and_the_cause(parse, model, text, message):
    with pytest.raises(InvalidFileError, match=message):
        parse(text, model, "f")


@pytest.mark.parametrize("text", ["", "Just prose.", "---\n---\n", "---\nA rule, then prose.", "\n--- \ntags:\n---"])
def test_a_note_needs_no_front_matter(text):
    assert parse_markdown(text, Note, "f")[0] == Note()


@given(st.text("-:[]{}!&*|>'\"%@`#?, \n\tavote1.", max_size=40), st.sampled_from([parse_yaml, parse_toml, parse_json]))
def test_any_text_is_read_or_refused_in_words(text, parse):
    with contextlib.suppress(InvalidFileError):
        assert isinstance(parse(text, Note, "f"), Note)


@given(st.lists(st.sampled_from([*"\\`*_[]()<>&#!-+.|~{}1 a\n", "<b>", "&amp;", "](x)", "---", "1. "])).map("".join))
def test_escaped_text_renders_as_itself(text):
    tags, shown = [], []
    page = HTMLParser()
    page.handle_starttag, page.handle_data = lambda tag, _: tags.append(tag), shown.append
    page.feed(markdown.markdown(escape(text), extensions=["extra"]))
    assert set(tags) <= {"p"}
    assert "".join(shown) == one_line(text)


def test_maths_is_kept_and_prices_are_not_maths():
    assert escape("$a_i<b$ costs $5 or $6") == "$`a_i<b`$ costs &#36;5 or &#36;6"
    assert escape(r"$|0\rangle$") == r"$`\vert 0\rangle`$"
