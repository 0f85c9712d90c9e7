"""Mask the secrets in a value before it is laid out for an export, a page or a package.

Values are masked, and never finished files, in which an escape or a line break can hide a key.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import duckdb

from warehouse.database import has_table
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import REGISTRIES, Model

MASK = "[masked]"
KEY, LOGIN, ACCOUNT, FOLDER = "key", "login", "account id", "home folder"
_SHORTEST_KEY = 8  # local servers take placeholders such as `none`, which occur in honest text
_KEY_VARIABLE = re.compile(
    r".*_API_KEY|AZURE_(AD_TOKEN|CLIENT_SECRET)"
    r"|AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK)"
)
# Each shape has its kind, its possible starts, and a pattern for the rest. Plain words are none.
_SHAPES = [
    (KEY, ["sk-", "xai-", "AIza", "gsk_"], r"[\w*-]{20,}"),
    (KEY, ["hf_", "AKIA", "ASIA"], "[A-Za-z0-9]{16,}"),
    (KEY, ["ABSK", "ya29.", "eyJ", "Bearer "], r"[\w.+/=-]{20,}"),
    (
        ACCOUNT,
        [a + b for a in ("user", "org", "proj", "acct", "team") for b in "-_"],
        "[A-Za-z0-9]{12,}",
    ),
    (ACCOUNT, ["arn:aws"], r"[\w-]*:[\w-]+:[\w-]*:\d{12}"),
    (ACCOUNT, ["projects/"], r"[\w.:-]+(?=/locations/)"),
]
_BOUNDARY = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"
_HOME = r"(?:/home/|/Users/|[A-Z]:\\+Users\\+)[\w.-]+"
_SECRET_ENDS = ["secret", "password", "passwd", "authorization", "credentials", "vertex_project"]
_SECRET_NAME = (
    "(?i:(?:api|access|secret|subscription|auth).?key|(?:access|api|auth|bearer|session|ad).?token"
    f"|{'|'.join(_SECRET_ENDS)})"
)
_LITERAL = r'"(?:[^"\\]++|\\.)*+"'
_SECRET_MEMBER = re.compile(rf'((?:{_SECRET_NAME}|"key|"token)"\s*:\s*)({_LITERAL})')
_SECRET_PARAMETER = re.compile(
    rf"([?&;#](?:[\w.-]*(?:{_SECRET_NAME}|[Ss]ignature)|key|token|sig)=)([^&#\s\"'<>)]+)"
)
_ADDRESS = re.compile(r"://\S+")


def keys_in_environment(variables: Iterable[str | None] = ()) -> set[str]:
    """Return the values of these variables, and of those in which providers look for a key."""
    names = {*filter(None, variables), *filter(_KEY_VARIABLE.fullmatch, os.environ)}
    keys = {os.environ.get(name, "").strip() for name in names}
    return {key for key in keys if len(key) >= _SHORTEST_KEY}


def public_address(address: str) -> str:
    """Return an address without its user, password and query.

    >>> public_address("https://me:a#b!@example.org:8080/v1?sig=1")
    'https://example.org:8080/v1'
    """
    if login := _login(address):
        address = address.replace(f"{login}@", "", 1)
    return re.split("[?#]", address)[0]


def _login(address: str) -> str:
    """Return what stands for `user:password`, which as typed may hold a `/`, `?` or `#`."""
    try:
        parts = urlsplit(address)
        _ = parts.port  # raises if the first part of a password was taken for one
    except ValueError:
        return address.partition("://")[2].rpartition("@")[0]
    return parts.netloc.rpartition("@")[0]


def is_pasted_key(variable: str) -> bool:
    """Whether what should name an environment variable is more likely a key itself."""
    return variable not in os.environ and bool(re.fullmatch(r"(?=.*\d)[^\W_]{20,}", variable))


class Redactor:
    """Masks keys, passwords, account ids and home folders, and never one of the study's own ids.

    Call it with any value: text, JSON text, or a row that holds them. `found` has what it masked.
    """

    def __init__(
        self, known: Iterable[str] = (), own_ids: Iterable[str] = (), folder: Path | None = None
    ) -> None:
        self.found: dict[str, set[str]] = defaultdict(set)
        self._own = set(own_ids)
        self._is_in_own = cache("\n".join(self._own).__contains__)
        secrets = {secret for secret in known if len(secret) >= _SHORTEST_KEY}
        self._known = sorted(
            (s for s in secrets if not self._is_in_own(s)), key=lambda s: (-len(s), s)
        )
        folders = {
            str(path.resolve()) for path in (folder, Path.home()) if path and path.resolve().name
        }
        places = "|".join([*map(re.escape, sorted(folders, key=len, reverse=True)), _HOME])
        self._shapes = [
            (kind, re.compile(f"{_BOUNDARY}(?:{'|'.join(map(re.escape, starts))}){rest}"))
            for kind, starts, rest in _SHAPES
        ]
        self._places = re.compile(rf"(?:(?<![\w./])|(?<=\\[nt]))(?:{places})(?![\w-])")
        # Text that has none of these, once in lower case and without backslashes, holds no secret.
        signs = ["://", "/home/", "users", *(start for _, starts, _ in _SHAPES for start in starts)]
        signs += [f'{end}"' for end in ("key", "token", *_SECRET_ENDS)]
        self.signs = [sign.lower() for sign in [*signs, *map(_plainest_part, [*secrets, *folders])]]

    @classmethod
    def of(
        cls, study: StudyFolder, connection: duckdb.DuckDBPyConnection | None = None
    ) -> "Redactor":
        """Know the study's secrets and ids. The database has the arms that no file lists."""
        models = study.models.values()
        known = keys_in_environment(model.api_key_env for model in models)
        known |= {secret for model in models for secret in _secrets_of(model)}
        ids = set(_ids_of(study))
        if connection and has_table(connection, "raw", "responses"):
            arms = connection.sql("select distinct arm from raw.responses").fetchall()
            ids |= {arm for (arm,) in arms}
        return cls(known, ids, study.folder)

    def __call__(self, value: Any) -> Any:
        if isinstance(value, str):
            bare = value.lower().replace("\\", "")
            return self._text(value) if any(map(bare.__contains__, self.signs)) else value
        if isinstance(value, dict):
            return {key: self(member) for key, member in value.items()}
        if isinstance(value, list | tuple) and value and not isinstance(value[0], int | float):
            return type(value)(map(self, value))
        return value

    def _text(self, text: str) -> str:
        text = _SECRET_MEMBER.sub(lambda m: f'{m[1]}"{self._hide(LOGIN, m[2][1:-1])}"', text)
        if _is_json(text):
            return re.sub(_LITERAL, self._literal, text)
        text = _ADDRESS.sub(self._address, text)
        for secret in self._known:
            if secret in text:
                text = text.replace(secret, self._hide(KEY, secret))
        for kind, shape in self._shapes:
            text = self._shaped(kind, shape, text)
        return self._places.sub(lambda m: self._hide(FOLDER, m[0]), text)

    def _literal(self, match: re.Match[str]) -> str:
        """Mask a string of JSON. All that holds no secret stays as it was written."""
        value = json.loads(match[0])
        masked = self(value)
        return match[0] if masked == value else json.dumps(masked)

    def _address(self, match: re.Match[str]) -> str:
        """Other parts of a query stay, since in a reply they may say which paper is cited."""
        address = match[0]
        if login := _login(f"https{address}"):
            address = address.replace(login, self._hide(LOGIN, login), 1)
        return _SECRET_PARAMETER.sub(lambda m: m[1] + self._hide(LOGIN, m[2]), address)

    def _shaped(self, kind: str, shape: re.Pattern[str], text: str) -> str:
        def replace(match: re.Match[str]) -> str:
            is_secret = re.search("[0-9*]|projects/", match[0])
            return self._hide(kind, match[0]) if is_secret else match[0]

        return shape.sub(replace, text)

    def _hide(self, kind: str, secret: str) -> str:
        if (
            secret in ("", MASK)
            or secret in self._own
            or (kind != LOGIN and self._is_in_own(secret))
        ):
            return secret
        self.found[kind].add(secret)
        return MASK


def _is_json(text: str) -> bool:
    try:
        return text.lstrip().startswith(("{", "[", '"')) and json.loads(text) is not None
    except (ValueError, RecursionError):
        return False


def _plainest_part(text: str) -> str:
    """Return the longest part of a text that no escaping changes."""
    return str(max(re.findall("[A-Za-z0-9_/.-]+", text), key=len, default=""))


def _secrets_of(model: Model) -> Iterator[str]:
    """Yield what a row holds that a provider or a library may repeat in an error."""
    address = model.api_base or ""
    login, query = _login(address), address.partition("?")[2]
    found = [login, login.partition(":")[2], query]
    found += [value for _, value in _SECRET_PARAMETER.findall(address)]
    found += [json.loads(text) for _, text in _SECRET_MEMBER.findall(model.request_options or "")]
    found += filter(is_pasted_key, [model.api_key_env or ""])
    for secret in found:
        if not re.fullmatch("[A-Za-z -]*", secret):  # else the same words in a reply would go
            yield from (secret, unquote(secret))


def _ids_of(study: StudyFolder) -> Iterator[str]:
    """Yield the names by which tables are joined and grouped."""
    for ids in study.ids.values():
        yield from ids
    for kind in REGISTRIES:
        columns = [name for name in kind.key if kind.model_fields[name].annotation is str]
        for entry in study.entries(kind):
            for column in (*columns, "sets", "group", "wave"):
                yield getattr(entry, column, None) or ""
