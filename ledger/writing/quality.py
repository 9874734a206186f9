"""A draft's proportions, and its size against a journal's limits."""

import re
from collections import Counter
from typing import Any

from ledger.records.journal import Measure, journal
from ledger.records.markdown import escape, table
from ledger.writing.draft import Draft
from ledger.writing.tex import without_comments

#: The usual number of words in each part of a full paper, with the headings that name the part.
RANGES = {
    "abstract": ("abstract", 180, 220),
    "introduction": ("introduction", 800, 1000),
    "related work": ("(?:related|previous|prior) work|background", 600, 800),
    "method": ("method", 1000, 1500),
    "experiments": ("experiment", 800, 1200),
    "results": ("result", 600, 800),
    "discussion": ("discussion", 400, 600),
    "limitations": ("limitation|failure mode", 200, 300),
    "conclusion": ("conclu", 200, 300),
}
_BACK_MATTER = re.compile("availab|acknowledg|contribution|competing|language models|appendix|funding", re.I)
_MOST_BULLETS, _MOST_IMBALANCE = 0.25, 3


def draft_quality(draft: Draft, venue: str | None, pages: int | None) -> dict[str, Any]:
    """The content of `draft_quality.json`. A section with another heading counts towards the part before it."""
    document, words, part = draft.document, Counter[str](), ""
    for section in document.sections:
        named = next((name for name, (heading, *_) in RANGES.items() if re.search(heading, section.title, re.I)), None)
        is_apart = section.role in ("front", "references") or _BACK_MATTER.search(section.title)
        part = "" if is_apart else named or ("introduction" if part == "abstract" else part)
        words[part] += len(re.findall(r"\S*\w\S*", document.text_of(section)))
    words.pop("", None)
    sections = [
        {"section": name, "words": size, "target": RANGES[name][1:], "status": _status(size, *RANGES[name][1:])}
        for name, size in words.items()
    ]
    main = [size for name, size in words.items() if name not in ("abstract", "limitations", "conclusion") and size]
    imbalance = round(max(main) / min(main), 2) if main else None
    bullets = _bullet_share(draft)
    abstract = " ".join(document.text_of(section) for section in document.sections if section.role == "abstract")
    style = journal(venue)
    sizes: dict[Measure, int | None] = {
        "abstract_words": len(abstract.split()),
        "abstract_characters": len(abstract),
        "body_words": words.total() - words["abstract"] - (words["method"] if style.methods_last else 0),
        "title_words": len(document.title.split()),
        "pages": pages,
    }
    limits = [
        {"measure": measure, "size": sizes[measure], "limit": limit, "confirmed": measure in style.confirmed}
        for measure, limit in style.limits.items()
    ]
    warnings = [
        f"{row['section']} is {str(row['status']).replace('_', ' ')}" for row in sections if row["status"] != "ok"
    ]
    if not sections:
        warnings.append("no section has a usual heading")
    if bullets > _MOST_BULLETS:
        warnings.append(f"{bullets:.0%} of the paragraphs are list items")
    if imbalance and imbalance > _MOST_IMBALANCE:
        warnings.append(f"the longest main section is {imbalance} times the shortest")
    over = [
        f"{measure.replace('_', ' ')}: {sizes[measure]}, over {venue}'s {limit}"
        + ("" if measure in style.confirmed else " (a limit that is not confirmed)")
        for measure, limit in style.limits.items()
        if (sizes[measure] or 0) > limit
    ]
    measures = {"sections": sections, "bullet_share": bullets, "imbalance": imbalance, "warnings": warnings}
    return measures | {"journal": venue, "limits": limits, "over_limits": over}


def _bullet_share(draft: Draft) -> float:
    """Of the paragraphs. In TeX each item is one of them already; elsewhere a list runs on within one."""
    text = draft.document.text
    if draft.files:
        items, paragraphs = len(re.findall(r"\\item\b", without_comments(draft.source))), text.count("\n\n")
    else:
        items = len(re.findall(r"(?m)(?:^|[.:] )[-*•] ", text))
        paragraphs = text.count("\n\n") + items
    return round(min(1, items / max(1, paragraphs)), 2)


def _status(size: int, least: int, most: int) -> str:
    return (
        "severely_short" if size < 0.7 * least else "short" if size < least else "long" if size > 1.3 * most else "ok"
    )


def limits_table(venue: str | None) -> str:
    """A journal's limits as Markdown; empty if it has none."""
    style = journal(venue)
    rows = [
        (escape(measure.replace("_", " ")), limit, "yes" if measure in style.confirmed else "no: check it")
        for measure, limit in style.limits.items()
    ]
    return f"## Limits of {venue}\n\n{table(('Measure', 'Limit', 'Confirmed'), rows)}" if rows else ""
