import json

import duckdb
import pytest

from tests.support import write_csv
from warehouse.exporting.masking import masked_rows
from warehouse.study.folder import StudyFolder
from warehouse.study.redacting import Redactor, public_address

KEY = "sk-proj-0123456789abcdefghijklmn"
WRAPPINGS = [
    lambda text: text,
    lambda text: f"Line\n{text}\nand more",
    lambda text: json.dumps({"a": f"é\n{text}"}),
    lambda text: json.dumps({"body": json.dumps([f"\t{text}"]).replace("/", "\\/")}),
]


@pytest.mark.parametrize("wrap", WRAPPINGS)
@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (KEY, "0123456789"),
        ("gsk_0123456789abcdefghijklmn", "0123456789"),
        ("Bearer 0123456789abcdefghijklmn", "0123456789"),
        ('odd"key\\é-of-ours', "of-ours"),
        ("https://me:pa!$&'()*@example.org/v1", "pa!"),
        ("https://me:pa/ss#wo?rd@example.org/v1", "ss#"),
        ("https://tokenonly@example.org", "tokenonly"),
        ("https://example.org/?a=1&subscription-key=abc", "abc"),
        ("https://example.org/?access_token=abc", "abc"),
        ('options {"a": {"apiKey": "abc"}}', "abc"),
        ("User arn:aws:iam::123456789012:user/me", "123456789012"),
        ("/v1/projects/my-lab/locations/global", "my-lab"),
        ("org-AbCdEf0123456789", "AbCdEf"),
        ("C:\\Users\\someone\\x", "someone"),
    ],
)
def test_a_secret_is_masked_at_any_depth_of_escaping(text, secret, wrap):
    mask = Redactor(['odd"key\\é-of-ours'])
    masked = mask(wrap(text))
    assert secret not in masked
    assert mask(masked) == masked
    if masked.startswith("{"):
        assert json.loads(masked).keys() == json.loads(wrap(text)).keys()


@pytest.mark.parametrize("wrap", WRAPPINGS)
@pytest.mark.parametrize(
    "text",
    [
        "risk-free-rate-of-return-in-2020",
        "https://papers.ssrn.com/sol3/papers.cfm?abstract_id=1&email=a@b.org",
        "https://medium.com/@someone/post",
        '{"p50":0.10,  "max_tokens": "5"}',
        "user_5f8a3b2c1d9e on team_attendance2027_home",
    ],
)
def test_honest_text_and_the_studys_own_ids_stay_as_written(study, text, wrap):
    write_csv(study / "models.csv", [{"model_id": "user_5f8a3b2c1d9e", "litellm_model": "none"}])
    quantity = {"quantity_id": "team_attendance2027_home", "name": "Q", "definition": "D"}
    write_csv(study / "quantities.csv", [quantity])
    mask = Redactor.of(StudyFolder(study))
    assert (mask(wrap(text)), mask.found) == (wrap(text), {})


@pytest.mark.parametrize("login", ["", "me@", "me:a!b@", "me:a@b@", "me:a/b?c#d@", "me:[a@"])
@pytest.mark.parametrize("query", ["", "?x=1&y=2", "#z"])
def test_an_address_loses_its_user_and_its_query(login, query):
    assert public_address(f"http://{login}host:80/v1{query}") == "http://host:80/v1"


def test_a_mart_is_masked_in_columns_of_any_type():
    connection = duckdb.connect()
    connection.execute(
        """create table t as select n, s as "a""b", [s] as list, map {'k': s} as labels, {'s': s, 'x': 0.1::double} as struct
        from (values (1, ?), (2, 'a "risk-free" rate'), (3, null)) as given (n, s)""",
        [f'"\n{KEY}'],
    )
    before = connection.sql("from t").fetchall()
    after = connection.sql(f"{masked_rows(connection, 't', Redactor())} order by n").fetchall()
    text = '"\n[masked]'
    assert after == [(1, text, [text], {"k": text}, {"s": text, "x": 0.1}), *before[1:]]
