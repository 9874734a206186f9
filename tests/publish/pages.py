"""Reading what a build wrote."""

from html.parser import HTMLParser


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def contents(site):
    """Each file's bytes, and none for a folder."""
    return {file.relative_to(site).as_posix(): file.read_bytes() if file.is_file() else b"" for file in site.rglob("*")}
