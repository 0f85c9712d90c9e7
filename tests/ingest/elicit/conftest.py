import json
import os
import socket

import pytest

from tests.provider import Provider
from tests.support import cli, query, write_csv

# Google's library would look for a cloud machine's credentials. It reads these on being imported.
os.environ.update(
    NO_GCE_CHECK="true", GCE_METADATA_HOST="127.0.0.1:1", GCE_METADATA_IP="127.0.0.1:1"
)


@pytest.fixture(autouse=True)
def no_cloud_credentials(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "VERTEX")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in (
        "AWS_CONFIG_FILE",
        "AWS_SHARED_CREDENTIALS_FILE",
        "BOTO_CONFIG",
        "CLOUDSDK_CONFIG",
    ):
        monkeypatch.setenv(name, str(tmp_path / name))


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Fail a test in which anything in this process looks up or contacts another host."""
    strangers = []

    def guard(owner, name, host_of):
        real = getattr(owner, name)

        def guarded(*arguments, **options):
            if (host := host_of(arguments)) != "127.0.0.1":
                strangers.append(host)
                raise OSError(f"tests may not reach {host}")
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, guarded)

    def host_of_peer(arguments):
        """The process that forks dbt is reached by the path of a socket, on this machine."""
        address = arguments[1]
        return "127.0.0.1" if "pymp-" in str(address) else address[0]

    guard(socket, "getaddrinfo", lambda arguments: arguments[0])
    guard(socket.socket, "connect", host_of_peer)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield
    assert strangers == []


@pytest.fixture
def provider():
    with Provider() as server:
        yield server


@pytest.fixture
def register(study, provider):
    """Replace the study's models by these rows, which point at the loopback provider."""

    def register(*rows):
        base = {"model_id": "m", "litellm_model": "openai/m", "api_base": provider.url}
        write_csv(study / "models.csv", [base | row for row in rows or [{}]])

    register()
    return register


@pytest.fixture
def elicit(study, register):
    def elicit(*arguments, runs=1, **options):
        return cli("elicit", "--study", study, "--yes", "--runs", runs, *arguments, **options)

    return elicit


@pytest.fixture
def stored(study):
    def stored(table):
        rows = query(study, f"select record from raw.{table} order by import_id, line_number")
        return [json.loads(record) for (record,) in rows]

    return stored
