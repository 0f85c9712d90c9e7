"""Keep API keys out of what is stored, and account ids out of what is shown."""

import json
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from warehouse.study.folder import StudyFolder

MASK = "[masked]"
_SHORTEST_KEY = 8  # local servers take placeholders such as `none`, which occur in honest text
_KEY_SHAPE = re.compile(r"\b(?:sk-|xai-|AIza)(?=[\w*-]{0,80}[0-9*])[\w*-]{20,}")
_ACCOUNT_ID = re.compile(r"\b(?:user|org|proj|acct|team)[-_](?=[A-Za-z]{0,60}\d)[A-Za-z0-9]{12,}")
_SECRET_START = re.compile("sk-|xai-|AIza|(?:user|org|proj|acct|team)[-_]")
_HOME = r"(?:/home/|/Users/|[A-Z]:\\+Users\\+)[\w.-]+"
_URL_SECRET = re.compile(r"(://(?=[\w.%-]+:[\w.%~-]+@)|[?&](?:api[_-]?)?(?:key|token)=)[\w.:%~-]+")


class Masker:
    """Replaces the keys in the environment wherever they occur."""

    def __init__(self, variables: Iterable[str | None] = ()) -> None:
        names = {*variables, *(name for name in os.environ if name.endswith("_API_KEY"))}
        keys = {os.environ.get(name, "").strip() for name in names if name}
        keys = {key for key in keys if len(key) >= _SHORTEST_KEY}
        escaped = {json.dumps(key)[1:-1] for key in keys}
        escaped |= {key.replace("/", "\\/") for key in escaped}
        self._spellings = sorted(keys | escaped, key=len, reverse=True)

    @classmethod
    def of(cls, study: StudyFolder) -> "Masker":
        return cls(model.api_key_env for model in study.models.values())

    def mask(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, MASK)
        return text

    def mask_error(self, text: str) -> str:
        """Also mask whatever is shaped like a key, since providers echo keys in errors."""
        return _KEY_SHAPE.sub(MASK, self.mask(text))

    def for_sharing(self, folder: Path) -> Callable[[str], str]:
        """Return a mask for what leaves the machine: keys, account ids, and paths of its user."""
        own = {str(path) for path in (folder.resolve(), Path.home()) if path.name}
        own |= {json.dumps(path)[1:-1] for path in own}
        places = "|".join(map(re.escape, sorted(own, key=len, reverse=True)))
        paths = re.compile(rf"(?:(?<![\w./])|(?<=\\[nt]))(?:{places}|{_HOME})(?![\w-])")

        def mask(text: str) -> str:
            text = self.mask(text)
            # Plain searches first, since the patterns take twenty times as long.
            if any(sign in text for sign in (*own, "/home/", "Users")):
                text = paths.sub(MASK, text)
            if may_hold_secrets(text):
                text = without_account_ids(self.mask_error(text))
            return _URL_SECRET.sub(rf"\1{MASK}", text) if "://" in text else text

        return mask


def may_hold_secrets(text: str) -> bool:
    return bool(
        _SECRET_START.search(text) and (_KEY_SHAPE.search(text) or _ACCOUNT_ID.search(text))
    )


def without_account_ids(text: str) -> str:
    return _ACCOUNT_ID.sub(MASK, text)
