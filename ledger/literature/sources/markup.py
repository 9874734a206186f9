"""Strict XML, for OAI-PMH, for the search API's replies, and for telling saved files apart."""

from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from ledger.literature.sources.client import TransientError


def parse_xml(data: bytes, *roots: str) -> Element:
    """The tree without namespaces. Raises TransientError unless it is whole and its root is one of `roots`."""
    try:
        root: Element = ElementTree.fromstring(data.lstrip())
    except DefusedXmlException as error:
        raise TransientError("the XML declares entities, which no arXiv feed does", 200) from error
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise TransientError(f"the feed is cut short or is not XML ({error})", 200) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in roots:
        raise TransientError(f"<{root.tag}> came where a feed was expected", 200)
    return root


def text(element: Element, *paths: str) -> str:
    """The text at the first of the paths that has any."""
    found = ("".join(child.itertext()).strip() for path in paths for child in element.iterfind(path))
    return next(filter(None, found), "")
