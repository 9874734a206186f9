"""Other people's Markdown as HTML, by GitHub's own parser, so that a note reads here as it does there."""

import posixpath
import re
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import unquote

import cmarkgfm
import nh3
from markupsafe import Markup

from ledger.publish.site.text import FORMULA, formula
from ledger.records.markdown import one_line

#: Gives the address on the site of a URL or of a path of the ledger; None if it has none.
Address = Callable[[str], str | None]

# What the parser must not see is set aside meanwhile, as a number between two characters of private use.
_OPEN, _CLOSE, _LESS_THAN = "\ue000", "\ue001", "\ue002"
_PRIVATE = re.compile(f"[{_OPEN}-{_LESS_THAN}]")
_CODE_OR_FORMULA = re.compile(rf"{FORMULA.pattern} | ```.*?``` | ~~~.*?~~~ | `[^`\n]+`", FORMULA.flags)
_TAG_START = re.compile(r"<(?<!\\<)(?<!\]\(<)(?!https?://[^\s<>]+>|[\w.+-]+@[\w.-]+>)")
_LINK_OR_IMAGE = re.compile(r'<(?:a href|img src)="([^"]*)"(?: alt="([^"]*)")?[^>]*>')
_ASIDE = re.compile(f"{_OPEN}([0-9]{{1,9}}){_CLOSE}")
_TAG_CODE_OR_ASIDE = re.compile(f'<code[^<]*|<\\w+ (?:"[^"]*"|[^">])*|{_ASIDE.pattern}')
#: A hundred quotations within each other. Cleaning takes the square of the depth in time.
_TOO_DEEP = re.compile(r"^(?:[-+*.)0-9 \t]*+>){100}", re.MULTILINE)
_EXTENSIONS = ["table", "autolink", "strikethrough"]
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

    text = _TAG_START.sub(_LESS_THAN, _CODE_OR_FORMULA.sub(set_aside, _PRIVATE.sub("", source)))
    html = cmarkgfm.markdown_to_html_with_extensions(text, cmarkgfm.Options.CMARK_OPT_FOOTNOTES, _EXTENSIONS)
    html = html.replace(_LESS_THAN, "&lt;")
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
