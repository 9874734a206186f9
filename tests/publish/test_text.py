"""TeX and Markdown from other people."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from ledger.publish.site.prose import prose
from ledger.publish.site.text import maths
from ledger.records.markdown import escape
from tests.fuzzing import damaged
from tests.publish.pages import tags
from tests.publish.papers import HOSTILE

NOTE = rf"""# On $\ket{{0}}$, \(x^2\) and $`\frac{{a}}{{b}}`$

{HOSTILE} [a](https://a.example/$x$ "$\hspace{{1em" onclick="x}}$") ![b $y$](b.svg) <https://c.example> <b>d</b>

| a | b |
| - | - |
| $\left(\begin{{matrix}}1&2\\3&4\end{{matrix}}\right)$ | `$c$` |

```$tex$
$$\sqrt[3]{{x}}$$ &#57344;0&#57345;
```
"""
_PIECES = ["$", "`", "\\text{", "\\hspace{", "{", "}", "<b onclick=x>", "&#60;b&#62;", "![a](", "[a](", ")", '"', "'"]
_PIECES += [" ", "x", "\n\n", "^", "\\", "javascript:x", "<", "&#57344;0&#57345;"]
_ATTRIBUTES = {"href", "src", "alt", "class", "tabindex", "start", "align"}
_ATTRIBUTES |= {"display", "mathvariant", "stretchy", "accent", "linethickness", "width"}


def html(text):
    return prose(text, "papers/2510", lambda target: target if target.startswith(("papers/", "https:")) else None)


@given(damaged(NOTE.encode()).map(lambda data: data.decode(errors="replace")) | st.lists(st.sampled_from(_PIECES)))
def test_fuzz_no_text_becomes_markup(pieces):
    for tag, attributes in tags(maths("".join(pieces))) + tags(html("".join(pieces))):
        assert tag not in ("b", "script") and set(attributes) <= _ATTRIBUTES
        assert attributes.get("href", "https:").startswith(("papers/", "https:"))
        assert attributes.get("src", "papers/").startswith("papers/")


@given(st.text("ab1 .-+#!*_`[](){}<>&;|~\\\"'=", min_size=1).filter(str.strip))
def test_what_a_report_escapes_reads_back_as_it_was(text):
    assert html(escape(text)).striptags() == " ".join(text.split())


@pytest.mark.parametrize("tex", ["x^2", r"\frac{1}{N}", r"\ket{0}", "a<b", "a_1*b_2*c"])
def test_every_spelling_of_a_formula_gives_the_same_mathml(tex):
    (only,) = {maths(f"${tex}$"), maths(f"$${tex}$$"), maths(rf"\({tex}\)"), maths(f"$`{tex}`$")}
    assert only.startswith("<math>") and html(f"${tex}$").strip() == f"<p>{only}</p>"


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("Good:\n- one\n  - two", "<li>one\n<ul>\n<li>two</li>"),
        ("~~no~~ https://a.example/b", '<del>no</del> <a href="https://a.example/b">'),
        ("[it](2510.00002.md#part)", '<a href="papers/2510/2510.00002.md">'),
        ("![A plot](https://a.example/b.png)", '<a href="https://a.example/b.png">A plot</a>'),
        ("From $5 to $10, if a <b and `<i>`", "From $5 to $10, if a &lt;b and <code>&lt;i&gt;</code>"),
        ("[it](<my plot.md>)", '<a href="papers/2510/my plot.md">'),
        (r"\\<b>a ![a](<b c>", r"\&lt;b&gt;a ![a](&lt;b c&gt;"),
        ("A[^1]\n\n[^1]: Narwhal", "<p>Narwhal"),
        ("$$\nx\n$$", '<math display="block">'),
        ("    echo $a$b", "<code>echo $a$b</code>"),
    ],
)
def test_a_note_reads_as_on_github(source, shown):
    assert shown in html(source)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"about $\sim$100 photons at $T$", "about ~100 photons at T"),
        (r"$\braket{a}{b}$, $\ketbra{a_{1}}{b}$", "⟨a|b⟩, |a1⟩⟨b|"),
        (r"""``Schr\"odinger'' {\it cats}, 5\% -- or $5-$10""", "“Schrödinger” cats, 5% – or $5-$10"),
        ("von~Neumann at 20~GHz, F~0.9 or ~5", "von Neumann at 20 GHz, F~0.9 or ~5"),
    ],
)
def test_an_abstract_reads_as_its_authors_meant(source, shown):
    assert maths(source).striptags().replace("∼", "~").replace("\xa0", " ") == shown


def test_quotations_past_the_limit_stay_text():
    assert html("> " * 99).count("<blockquote>") == 99 and html("> - " * 50).startswith("<pre>&gt; - &gt;")


def test_a_formula_past_the_limit_or_with_definitions_stays_text():
    assert "<math>" in maths(f"${'x' * 1000}$") and maths(long := f"${'x' * 1001}$") == long
    for tex in (r"\def\a{\a\a}\a", r"\newcommand{\a}{\a\a}\a", "{" * 490 + "x" + "}" * 490):
        assert maths(f"${tex}$") == Markup('<code class="tex">{}</code>').format(tex)


@pytest.mark.parametrize("opening", ["\\(", "[a](", "> ", "<http://", "<a", "`", "*a ", "``"])
def test_a_flood_of_opening_marks_ends(opening):
    """With a quadratic pattern, each would take minutes."""
    assert maths(opening * 50_000) and html(opening * 50_000)


def test_a_bare_address_is_a_link_but_in_code_or_a_link():
    url = "https://example.org/a_b(1)c?d=1&e=2"
    html = prose(f'See ({url}). "{url}" `{url}` [{url}](https://example.org/b)', "papers", lambda target: target)
    assert re.findall(r'href="([^"]*)"', html) == [url.replace("&", "&amp;")] * 2 + ["https://example.org/b"]
