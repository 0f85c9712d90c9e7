"""Write any text so that pdfLaTeX sets it with no package, or says that it cannot."""

import re
import unicodedata
from functools import cache, lru_cache

BREAK = "\0"  # a place at which a long word may be broken
# What LaTeX's kernel sets by itself, and what it sets only in the font encoding T1.
_PLAIN = re.compile(
    "[ -~¡-ª¬®-º¼-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİ-ķĹ-ľŁ-ňŌ-ťŨ-űŴ-žƒǄ-ǔǢǣǦ-ǩǰǴǵȘ-țȲȳȷˆˇ˘˙˜˝฿ḂḃḍḞ-ḡḥḰḱḷṃ"
    "ṅṇṛṣṭẎ-ẑẞỲỳ‐-‖‘’“”†-•…‰‱※‽⁄⁎⁒₡₤₦₩₫€₱℃№℗℞℠™℧℮←-↓␢␣◦◯♪⟨⟩ﬀ-ﬆ]"
)
_IN_T1 = "«»ÐÞðþĄąĐđĘęĮįŊŋŲųǪǫ˛‚„‹›"
_MATH = {
    **{
        letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        for letter in "αβγδεζηθικλμνξπρστυφχψω"
    },
    **{
        letter: "\\" + unicodedata.name(letter).split()[-1].title().replace("Lamda", "Lambda")
        for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"
    },
    **{"−": "-", "≤": r"\le", "≥": r"\ge", "≈": r"\approx", "≠": r"\ne", "≡": r"\equiv"},
    **{"∞": r"\infty", "∆": r"\Delta", "∑": r"\Sigma", "∏": r"\Pi", "√": r"\surd", "∼": r"\sim"},
    **{"∂": r"\partial", "∝": r"\propto", "∈": r"\in", "≪": r"\ll", "≫": r"\gg", "∓": r"\mp"},
    **{"↔": r"\leftrightarrow", "⇒": r"\Rightarrow", "′": "'", "⋅": r"\cdot", "ς": r"\varsigma"},
}
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}", '"': r"\texttt{\char34}"},
    **{"[": "{[}", "*": "{*}", "`": "{`}"},  # these would join a line break or a ligature
    **{BREAK: r"\allowbreak{}", "₹": "Rs", "ʼ": "'", "ʻ": "{`}"},
    **{character: f"${command}$" for character, command in _MATH.items()},
    **{character: rf"{{\fontencoding{{T1}}\selectfont {character}}}" for character in _IN_T1},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),  # TeX has no others for these
}
# The character itself under XeLaTeX or LuaLaTeX, or if the manuscript declares it, and else "?".
_IF_KNOWN = (
    r"\ifnum0\ifdefined\Umathchar1\fi\ifcsname u8:\detokenize{%s}\endcsname1\fi>0 %s\else?\fi{}"
)
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}


def spell_out(text: str) -> str:
    """Join accents to their letters, and use the ordinary form of what has no setting of its own.

    >>> spell_out("⅓ of ＧＤＰ, m²")
    '1⁄3 of GDP, m²'
    """

    def spelled(character: str) -> str:
        plainer = unicodedata.normalize("NFKC", character)
        return plainer if not _set(character) and all(map(_set, plainer)) else character

    return text if text.isascii() else "".join(map(spelled, unicodedata.normalize("NFC", text)))


@lru_cache(maxsize=8192)  # names recur from row to row
def escape(text: str) -> str:
    escaped = (_set(character) or _IF_KNOWN % (character, character) for character in text)
    return re.sub("-(?=-)", "-{}", "".join(escaped))


def unset_in(latex: str) -> set[str]:
    """Return the characters of a written table that pdfLaTeX will print as a question mark."""
    return set(re.findall(r"\\detokenize\{(.)\}", latex))


@cache
def _set(character: str) -> str | None:
    if character in _ESCAPES or _PLAIN.match(character):
        return _ESCAPES.get(character, character)
    command = _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0])
    base = unicodedata.normalize("NFKC", character)
    if command and len(base) == 1 and (inner := _set(base)):
        return f"{command}{{{inner}}}"
    return None
