"""Reduce the works that a reply cites to a first author and a year.

A citation that does not open with something like a list of names is left unmatched. Matching says
nothing about whether the work exists.
"""

import json
import re
import unicodedata
from functools import lru_cache
from typing import Any

_LIST = re.compile(r'"citations"\s*:\s*\[')
_ITEM = re.compile(r'\s*+,?\s*+("(?:[^"\\]++|\\.)*+")')
_YEAR = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])")
_END_OF_FIRST_AUTHOR = re.compile(r"[,;:(&/–—]|\s(?:and|et al|-)(?:\s|\.|$)|['’]s\b|\s?[0-9]")
_PARTICLES = {"de", "der", "van", "von", "la", "del", "di"}
_DOUBLE_NAMES = ("Vissing-", "Rios-", "Leon-", "Schmitt-", "Fernandez-", "Sala-")
_INSTITUTIONS = {
    "CBO": "CBO|Congressional Budget Office",
    "JCT": "JCT|Joint Committee on Taxation",
    "CRS": "CRS|Congressional Research Service",
    "Treasury": "(?:Department of the )?Treasury",
    "Tax Policy Center": "(?:Urban-Brookings )?Tax Policy Center|TPC",
}
_INSTITUTION = re.compile(
    rf"(?:The |U\.?S\.? )*(?:{'|'.join(f'({p})' for p in _INSTITUTIONS.values())})\b"
)
_LONGEST = 300


def parse_citations(text: str) -> list[dict[str, Any]]:
    """Return the complete strings of a reply's `citations`, even if the reply is cut off."""
    works: list[dict[str, Any]] = []
    position = max((start.end() for start in _LIST.finditer(text)), default=None)
    while position is not None and (item := _ITEM.match(text, position)):
        position = item.end()
        try:
            citation = json.loads(item[1], strict=False).encode(errors="replace").decode()
        except ValueError:
            continue
        author, year = first_author_and_year(citation[:_LONGEST]) or (None, None)
        works.append({"citation": citation, "first_author": author, "year": year})
    return works


@lru_cache(maxsize=2**15)
def first_author_and_year(citation: str) -> tuple[str, int] | None:
    """Match one citation.

    >>> first_author_and_year("Raj Chetty et al. (2011), Are Micro and Macro Consistent?")
    ('Chetty', 2011)
    """
    if not (year := _YEAR.search(citation)):
        return None
    if institution := _INSTITUTION.match(citation):
        return list(_INSTITUTIONS)[(institution.lastindex or 1) - 1], int(year[0])
    letters = unicodedata.normalize("NFKD", citation.replace("ø", "o"))
    opening = _END_OF_FIRST_AUTHOR.split(re.sub("[\u0300-\u036f]", "", letters), maxsplit=1)[0]
    words = [word for word in opening.replace(".", " ").split() if len(word) > 1]
    is_name = all(word[0].isupper() or word in _PARTICLES for word in words)
    if not (is_name and 1 <= len(words) <= 3 and re.fullmatch(r"[^\W\d][\w'’-]+", words[-1])):
        return None
    surname = words[-1] if words[-1].startswith(_DOUBLE_NAMES) else words[-1].split("-")[0]
    return surname, int(year[0])
