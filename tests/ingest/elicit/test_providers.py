"""The providers that people try first, and what a dry run promises about them."""

import json
import re
import socket
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from ingest.elicit.calling import wire
from ingest.elicit.calling.dialects import dialect_of
from ingest.elicit.calling.routes import Route
from tests.provider import GOOD, Act, failure
from tests.support import ROOT, read_markdown, write_csv, write_lines

KEY = "key-for-the-loopback-provider"
PRICES = {"input_usd_per_mtok": 1, "output_usd_per_mtok": 10}


def documented_rows():
    page = (ROOT / "docs/elicitation.md").read_text(encoding="utf-8")
    header, *rows = read_markdown(page.split("\n## ")[1].replace("`", ""))
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


ROWS = documented_rows()


def options(**given):
    return {"request_options": json.dumps(given)}


@pytest.fixture(scope="session")
def private_key():
    key = rsa.generate_private_key(65537, 2048)
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8)
    return key.private_bytes(*form, serialization.NoEncryption()).decode()


@pytest.fixture
def documented(provider, register, monkeypatch, tmp_path, private_key):
    """Register a provider's row of the docs, on loopback, with made-up credentials."""

    def use(name, **changes):
        row = dict(ROWS[name])
        for variable in re.findall("^[A-Z_]+", row.pop("Set in the environment")):
            monkeypatch.setenv(variable, KEY)
        if name == "vertex":
            account = {"type": "service_account", "client_email": "a@example.org"}
            account |= {"private_key": private_key, "token_uri": f"{provider.url}/token"}
            file = write_lines(tmp_path / "account.json", json.dumps(account))
            monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(file))
        path = f"/{name}" if name in ("deepseek", "groq", "mistral") else ""
        register(row | {"api_base": provider.url + path} | changes)

    return use


@pytest.mark.parametrize("name", ROWS)
def test_each_row_of_the_docs_passes_a_dry_run_and_gets_an_answer(
    provider, documented, elicit, stored, name
):
    documented(name, api_base=ROWS[name]["api_base"])
    assert "Warning" not in elicit("--dry-run")
    assert (provider.requests, provider.n_tokens) == ([], 0)
    documented(name, **PRICES)
    elicit()
    [sent], [request], [response] = provider.requests, stored("requests"), stored("responses")
    assert (response["raw_response"], request["is_mechanism_checked"]) == (GOOD, True)
    assert request["estimated_total_cost_usd"] == pytest.approx(100e-6 + 500e-6)
    assert (KEY in str(sent.headers)) == (name not in ("vertex", "ollama", "local"))


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, {}) for name in ("groq", "mistral", "azure", "bedrock", "vertex")),
        ("deepseek", {"reasoning_effort": "none"}),
        ("vertex", {"litellm_model": "vertex_ai/claude-sonnet-4-6"}),
        ("bedrock", {"litellm_model": "bedrock/us.amazon.nova-pro-v1:0"}),
    ],
)
def test_a_forced_function_call_is_read(documented, elicit, stored, name, changes):
    documented(name, mechanism="function_call", system_message="Be ε.", **changes)
    elicit()
    assert [response["raw_response"] for response in stored("responses")] == [GOOD]
    assert stored("requests")[0]["is_mechanism_checked"]


@pytest.mark.parametrize(
    ("name", "changes", "arm"),
    [
        *((name, {}, "main") for name in ROWS),
        *((name, {"mechanism": "function_call"}, "main") for name in ("anthropic", "bedrock")),
        ("anthropic", {"reasoning_effort": "low"}, "main"),
        *((name, {}, "tools") for name in ("openai", "anthropic", "gemini")),
    ],
)
def test_each_provider_gets_its_reply_back_and_is_held_to_the_form_only_at_last(
    study, provider, documented, elicit, stored, name, changes, arm
):
    documented(name, system_message="Be ε.", **changes)
    write_csv(study / "arms.csv", [{"arm": "tools", "has_tools": True}])
    write_lines(study / "prompt.txt", "Is $name above 9?", "--- turn ---", "$reply_format")
    provider.script = [Act("Lower, ε.")]
    elicit("--arm", arm)
    first, last = (dialect_of(sent.path).asked(sent.body) for sent in provider.requests)
    assert (first.texts, first.mechanism) == (["Be ε.", "Is Q above 9?"], None)
    assert (last.texts[:-1], bool(last.mechanism)) == ([*first.texts, "Lower, ε."], True)
    roles = re.findall(r'"role": "(\w+)"', json.dumps(provider.requests[1].body))
    assert roles[-3:] in (["user", "assistant", "user"], ["user", "model", "user"])
    assert [response["raw_response"] for response in stored("responses")] == [GOOD]


@pytest.mark.parametrize("name", ["deepseek", "groq", "bedrock"])
def test_a_provider_that_gives_one_answer_is_asked_for_one(provider, documented, elicit, name):
    documented(name, samples_per_request=8)
    elicit(runs=2)
    assert len(provider.requests) == 2


@pytest.mark.parametrize(
    ("name", "changes", "advice"),
    [
        ("deepseek", {"mechanism": ""}, "can be asked with the mechanism json_object"),
        ("deepseek", {"mechanism": "function_call"}, "only if reasoning_effort is none"),
        ("groq", {"litellm_model": "groq/llama"}, "with the mechanism function_call"),
        ("bedrock", {"mechanism": "json_object"}, "with the mechanism json_schema"),
        ("bedrock", {"temperature": 1.5}, "no temperature above 1"),
        ("ollama", {"mechanism": "function_call"}, "with the mechanism json_schema"),
        ("ollama", {"litellm_model": "ollama/qwen3"}, "ollama_chat/"),
        ("vertex", {"request_options": ""}, "Vertex needs a project"),
        ("azure", {"api_base": "https://gateway.example.org"}, "api_key_env names one"),
        ("azure", {"api_base": ""}, "resource's address as api_base"),
        ("local", {"api_base": "http://me:hunter2/x@127.0.0.1:1/v1"}, "no valid address"),
        ("local", {"api_key_env": "abcdefghij0123456789ABCDEF"}, "never the key itself"),
        ("local", {"api_base": "http://me:hunter2!@127.0.0.1:1/v1"}, "Take them out"),
        ("local", {"api_base": "http://127.0.0.1:1/v1?access_token=hunter2"}, "after the ?"),
        ("gemini", options(extra_body={"generationConfig": {"temperature": 0}}), "column temperature"),
        ("gemini", options(generationConfig={"candidateCount": 2}), "column samples_per_request"),
        ("ollama", options(num_predict=5), "column max_tokens"),
        ("ollama", options(extra_body={"format": "json"}), "mechanism json_object, not"),
        ("openrouter", options(models=["a/b"]), "column litellm_model"),
        ("openrouter", options(extra_body={"plugins": [{"id": "web"}]}), "has_tools"),
        ("openrouter", {"litellm_model": "openrouter/a/b:online"}, "has_tools"),
        ("ollama", {"reasoning_effort": "low"} | options(extra_body={"think": False}), "replace the request's think"),
        ("bedrock", {"api_base": ""} | options(aws_bedrock_runtime_endpoint="http://127.0.0.1:1"), "request's address"),
    ],
)  # fmt: skip
def test_what_would_fail_or_mislead_is_said_first_with_the_fix(
    provider, documented, elicit, name, changes, advice
):
    documented(name, **changes)
    output = elicit("--dry-run", status=1)
    assert advice in output
    assert not re.search("hunter2|abcdefghij", output)
    assert provider.requests == []


def test_azure_takes_no_more_than_a_hundred_properties(study, provider, documented, elicit):
    documented("azure")
    write_lines(study / "study.toml", f"quantiles = {list(range(1, 100))}")
    output = elicit("--dry-run", status=1)
    assert "Ask for 4 fewer quantiles" in output
    assert "with the mechanism json_object" in output
    write_lines(study / "study.toml", f"quantiles = {list(range(3, 98))}")
    provider.script = [Act(json.dumps({f"p{n:02}": n for n in range(3, 98)}))]
    elicit()


def test_a_prompt_for_a_json_object_has_to_say_json(study, documented, elicit):
    documented("deepseek")
    write_lines(study / "prompt.txt", "Guess $name.")
    assert "has the word JSON" in elicit("--dry-run", status=1)


def test_azures_key_goes_to_azures_hosts(documented, elicit, monkeypatch):
    documented("azure", api_base="https://lab.openai.azure.com")
    assert "AZURE_API_KEY" in elicit("--dry-run")
    monkeypatch.delenv("AZURE_API_KEY")
    assert "until you set AZURE_API_KEY" in elicit("--dry-run")
    monkeypatch.setenv("AZURE_API_KEY", f"“{KEY}”")
    assert "Copy the key again" in elicit("--dry-run", status=1)


def test_vertex_needs_its_library_and_credentials(documented, elicit, monkeypatch):
    documented("vertex")
    monkeypatch.delenv("GOOGLE_APPLICATION_CREDENTIALS")
    assert "gcloud auth application-default login" in elicit("--dry-run", status=1)
    monkeypatch.setitem(sys.modules, "google.auth", None)
    assert "pip install google-auth" in elicit("--dry-run", status=1)


def test_bedrock_is_signed_with_a_profile(provider, documented, elicit, monkeypatch, tmp_path):
    documented("bedrock")
    monkeypatch.delenv("AWS_BEARER_TOKEN_BEDROCK")
    assert "no AWS credentials" in elicit("--dry-run", status=1)
    documented("bedrock", **options(aws_profile_name="lab", aws_region_name="us-east-1"))
    monkeypatch.delenv("AWS_BEARER_TOKEN_BEDROCK")
    assert "(lab) could not be found" in elicit("--dry-run", status=1)
    lines = ["[lab]", "aws_access_key_id = MADEUP", "aws_secret_access_key = made-up"]
    write_lines(tmp_path / "AWS_SHARED_CREDENTIALS_FILE", *lines)
    elicit()
    assert "AWS4-HMAC-SHA256 Credential=MADEUP/" in str(provider.requests[0].headers)


@pytest.mark.parametrize(
    ("name", "given", "on_the_wire"),
    [
        ("mistral", {"seed": 7}, '"random_seed": '),
        ("ollama", {"frequency_penalty": 1.1, "num_ctx": 8192}, '"repeat_penalty": 1.1'),
        ("openai", {"prompt_cache_key": "a"}, '"prompt_cache_key": "a"'),
        ("openrouter", {"extra_body": {"provider": {"order": ["x"]}}}, '"order": ["x"]'),
        ("vertex", {"vertex_project": "p", "service_tier": "flex"}, '-type": "flex"'),
    ],
)
def test_an_option_counts_as_sent_under_any_name(
    provider, documented, elicit, name, given, on_the_wire
):
    documented(name, **options(**given))
    elicit()
    assert on_the_wire in json.dumps([provider.requests[0].body, provider.requests[0].headers])


@pytest.mark.parametrize("code", ["json_validate_failed", "tool_use_failed"])
def test_a_malformed_sample_of_groqs_is_an_unusable_answer(
    provider, documented, elicit, stored, code
):
    documented("groq")
    error = {"message": "Failed.", "code": code, "failed_generation": "{half"}
    provider.script = [Act(status=400, body=json.dumps({"error": error}))]
    assert "1 requests of unknown cost" in elicit()
    assert [response["failure_class"] for response in stored("responses")] == ["malformed", None]
    assert "{half" in stored("requests")[0]["response_body"]


@pytest.mark.parametrize(
    ("name", "act", "failure_class"),
    [
        ("bedrock", Act(GOOD[:-4], "max_tokens"), "truncated"),
        ("bedrock", Act("Blocked.", "guardrail_intervened"), "refusal"),
        ("ollama", Act("", "length"), "budget_exhausted"),
        ("mistral", Act(GOOD[:-4], "model_length"), "truncated"),
        ("deepseek", Act("", "insufficient_system_resource"), "server_error"),
    ],
)
def test_each_providers_reason_to_stop_is_understood(
    provider, documented, elicit, stored, name, act, failure_class
):
    documented(name)
    provider.script = [act]
    elicit()
    assert stored("responses")[0]["failure_class"] == failure_class


@pytest.mark.parametrize(
    ("name", "act", "advice"),
    [
        ("bedrock", Act(status=403, body='{"message": "The security token included in the request is expired"}'), "key was refused"),
        ("deepseek", failure(402, "Insufficient Balance"), "out of credit"),
        ("ollama", Act(status=404, body='{"error": "model \'qwen3\' not found"}'), "not found"),
    ],
)  # fmt: skip
def test_each_providers_refusal_stops_at_once(provider, documented, elicit, name, act, advice):
    documented(name)
    provider.script = [act]
    assert advice in elicit(status=1)
    assert len(provider.requests) == 1


def test_an_error_on_this_machine_is_not_retried(register, elicit, stored, monkeypatch):
    """With the check of addresses off, the HTTP client is the first to object."""
    monkeypatch.setattr(wire, "_check_address", lambda request: None)
    register({"api_base": "http://me:hunter2!@127.0.0.1:1/v1"})
    output = elicit("--concurrency", 1, "--patience", 3, runs=5, status=1)
    assert ("Stopped m" in output, "hunter2" in output) == (True, False)
    assert [request["is_refused"] for request in stored("requests")] == [True]


def by_httpx_in_a_thread(url):
    with ThreadPoolExecutor() as pool:
        pool.submit(httpx.post, url, json={}).result()


def by_a_bare_socket(url):
    with socket.socket() as bare:
        bare.connect(("127.0.0.1", httpx.URL(url).port))
        bare.sendall(b"POST /completions HTTP/1.1\r\ncontent-length: 2\r\n\r\n{}")
        bare.recv(1)


@pytest.mark.parametrize("arguments", [["--dry-run"], []])
@pytest.mark.parametrize(
    "send",
    [by_httpx_in_a_thread, by_a_bare_socket, lambda url: urllib.request.urlopen(url, b"{}"), len],
)
def test_a_rehearsal_sends_nothing_whatever_litellm_does(
    provider, elicit, monkeypatch, send, arguments
):
    async def call(*_):
        send(f"{provider.url}/completions")

    monkeypatch.setattr(Route, "call", call)
    assert "cannot be checked and recorded" in elicit(*arguments, status=1)
    assert provider.requests == []


def test_a_rehearsal_sends_nothing_if_litellm_leaves_our_tap(provider, elicit, monkeypatch):
    wire._install()
    monkeypatch.setattr(httpx.AsyncClient, "send", httpx.AsyncClient.send.__wrapped__)
    assert "cannot be checked and recorded" in elicit("--dry-run", status=1)
    assert provider.requests == []


def test_a_dry_run_fails_if_any_model_could_not_be_asked(study, register, elicit):
    register({}, {"model_id": "d", "litellm_model": "deepseek/deepseek-v4-pro"})
    assert "Not asked: d on q" in elicit("--dry-run", status=1)
    write_csv(study / "arms.csv", [{"arm": "main", "mechanism": "json_object"}])
    elicit("--dry-run")
