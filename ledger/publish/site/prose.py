"""Other people's Markdown as HTML, in GitHub's dialect, so that a note reads here as it does there."""

import posixpath
import re
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import unquote

import nh3
import pyromark
from markupsafe import Markup

from ledger.publish.site.text import FORMULA, formula
from ledger.records.markdown import one_line

#: Gives the address on the site of a URL or of a path of the ledger; None if it has none.
Address = Callable[[str], str | None]

# What the parser must not see is set aside meanwhile, as a number between two characters of private use.
_OPEN, _CLOSE, _LESS_THAN = "\ue000", "\ue001", "\ue002"
_PRIVATE = re.compile(f"[{_OPEN}-{_LESS_THAN}]")
_CODE_OR_FORMULA = re.compile(rf"{FORMULA.pattern} | ```.*?``` | ~~~.*?~~~ | `[^`\n]+`", FORMULA.flags)
_ESCAPE_OR_TAG_START = re.compile(r"\\.|<(?!https?://[^\s<>]+>|[\w.+-]+@[\w.-]+>)")
_ANGLED_TARGET = re.compile(r"\]\(<([^<>\n]*)>(?=\))")
_LINK_OR_IMAGE = re.compile(r'<(?:a href|img src)="([^"]*)"(?: alt="([^"]*)")?[^>]*>')
_ASIDE = re.compile(f"{_OPEN}([0-9]{{1,9}}){_CLOSE}")
_TAG_CODE_OR_ASIDE = re.compile(f'<code[^<]*|<\\w+ (?:"[^"]*"|[^">])*|{_ASIDE.pattern}')
#: A hundred quotations or lists within each other. Cleaning takes the square of the depth in time.
_TOO_DEEP = re.compile(r"^(?:[ \t]*+(?:>|[-+*][ \t]|[0-9]++[.)][ \t]|\[\^[^]\n]*+\]:)){100}", re.MULTILINE)
_GITHUB = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_FOOTNOTES
#: The group is an address that stands bare in the text, without the punctuation after it. GitHub links those too.
_BARE_URL = re.compile(r"""(?s)<a .*?</a>|<code.*?</code>|<[^>]*>|(https?://(?:(?!&[lg]t;)[^\s<"])*[\w/=#])""")
_IS_ABSOLUTE = re.compile(r"[a-zA-Z][\w+.-]*:|[/\\]")


def prose(source: str, folder: str, address: Address) -> Markup:
    """The Markdown of a file in `folder`. HTML in it stays text."""
    if _TOO_DEEP.search(source):
        return Markup("<pre>{}</pre>").format(source)
    formulas: list[re.Match[str]] = []

    def set_aside(match: re.Match[str]) -> str:
        if not match.lastindex or "\n\n" in match[0]:
            return match[0]
        formulas.append(match)
        return f"{_OPEN}{len(formulas) - 1}{_CLOSE}"

    def taken(match: re.Match[str]) -> list[re.Match[str]]:
        """No formula if the number was forged with character references."""
        return formulas[int(match[1]) : int(match[1]) + 1]

    def put_back(match: re.Match[str]) -> str:
        """In code and inside a tag, a formula is only what was typed."""
        if match[1]:
            return "".join(map(_formula, taken(match)))
        return _ASIDE.sub(lambda aside: "".join(escape(each[0]) for each in taken(aside)), match[0])

    text = _CODE_OR_FORMULA.sub(set_aside, _PRIVATE.sub("", source))
    text = _ANGLED_TARGET.sub(lambda match: "](" + match[1].replace(" ", "%20"), text)
    text = _ESCAPE_OR_TAG_START.sub(lambda match: _LESS_THAN if match[0] == "<" else match[0], text)
    html = pyromark.html(text, options=_GITHUB).replace(_LESS_THAN, "&lt;")
    html = _BARE_URL.sub(lambda match: f'<a href="{match[1]}">{match[1]}</a>' if match[1] else match[0], html)
    html = _LINK_OR_IMAGE.sub(lambda match: _link_or_image(match[1], match[2], folder, address), html)
    html = nh3.clean(html, url_schemes={"http", "https", "mailto"}, link_rel=None)
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace("</table>", "</table></div>")
    return Markup(_TAG_CODE_OR_ASIDE.sub(put_back, html) if formulas else html)


def _formula(match: re.Match[str]) -> str:
    html = formula(one_line(match[match.lastindex or 0]))
    return html.replace("<math>", '<math display="block">') if match[0].startswith("$$") else html


def _link_or_image(written: str, alt: str | None, folder: str, address: Address) -> str:
    """An image that the site lacks becomes a link, since loading it would tell a third party who reads the page."""
    target = _resolve(unescape(written), folder, address)
    link = f'<a href="{escape(target)}">' if target else "<a>"
    if alt is None:
        return link
    if target and not _IS_ABSOLUTE.match(target):
        return f'<img src="{escape(target)}" alt="{alt}">'
    return f"{link}{alt or 'Image'}</a>"


def _resolve(written: str, folder: str, address: Address) -> str | None:
    if _IS_ABSOLUTE.match(written):
        return address(written)
    path = unquote(written.partition("#")[0])
    return address(posixpath.normpath(f"{folder}/{path}")) if path else None


def addresses(report: str, folder: str, address: Address) -> list[str | None]:
    """Where the links of a report lead. That depends on what else the ledger holds, so a page's key needs it."""
    return [_resolve(written, folder, address) for written in re.findall(r"\]\(([^\s()]+)", report)]
