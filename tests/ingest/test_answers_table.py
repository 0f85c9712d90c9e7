import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support import KEYS, cli, query, value, write_lines
from warehouse.study import Study

HEADER = "model_id,quantity_id,p05,p25,p50,p75,p95"
NUMBERS = [-0.5, 0.125, 1.234, 20, 1500.5]
CLEAN = [HEADER, "m,q,-0.5,0.125,1.234,20,1500.5", "m,q,,,,,"]


def test_every_saved_form_is_the_same_import(study, tmp_path):
    cli("import", write_lines(tmp_path / "a.csv", *CLEAN), "--study", study)
    first, second = (
        json.loads(r)
        for (r,) in query(study, "select record from raw.responses order by run_index")
    )
    assert json.loads(first["raw_response"])["quantiles"] == dict(zip(KEYS, NUMBERS, strict=True))
    assert (second["run_index"], second["raw_response"]) == (2, None)

    saved = [
        "\ufeffSurvey;;",
        "",
        HEADER.upper().replace(",", ";"),
        ";;;",
        "M;q;-0,5;0,125;1,234;20;1.500,5",
        "m;q;;;;;",
    ]
    assert "Nothing new" in cli("import", write_lines(tmp_path / "b.CSV", *saved), "--study", study)
    columns = {"Model ID": ["m"] * 2, "quantity_id": ["q"] * 2} | {
        key: [x, None] for key, x in zip(KEYS, NUMBERS, strict=True)
    }
    pq.write_table(pa.table(columns), tmp_path / "c.parquet")
    assert "Nothing new" in cli("import", tmp_path / "c.parquet", "--study", study)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            [HEADER.replace(",", ";"), "m;q;1;2;3;4;5", "m;q;1;2;3;4;5,000"],
            "line 3: p95 is '5,000', which is ambiguous",
        ),
        (
            [HEADER, "m,q,1,2,3,4,5", "x,y,1,2,3,4,5"],
            "line 3: models.csv lacks x; quantities.csv lacks y",
        ),
        ([HEADER, "Total,,1,2,3,4,5"], "line 2: quantity_id is empty"),
        ([HEADER + ",run_indx", "m,q,1,2,3,4,5,1"], "Did you mean run_index"),
        ([HEADER + ",run_index", "m,q,1,2,3,4,5,1", "m,q,1,2,3,4,5,"], "line 3: run_index"),
    ],
)
def test_a_mistake_refuses_the_file(study, tmp_path, lines, message):
    assert message in cli(
        "import", write_lines(tmp_path / "a.csv", *lines), "--study", study, status=1
    )
    assert not (study / "beliefs.duckdb").exists()


def test_register_adds_rows_in_the_registrys_own_dialect(study, tmp_path):
    (study / "models.csv").write_bytes(
        before := b"My models\r\nLiteLLM Model;Model ID\r\nopenai/m;m"
    )
    file = write_lines(tmp_path / "a.csv", HEADER + ",arm,age", "a;b,new,1,2,3,4,5,pilot,40")
    assert "not used: age" in cli("import", file, "--register", "--study", study)
    assert (study / "models.csv").read_bytes() == before + b'\r\nnone;"a;b"\r\n'
    assert list(Study.open(study).quantities) == ["q", "new"]
    assert value(study, "select arm from raw.responses") == "pilot"


def test_register_can_start_a_study(tmp_path):
    cli(
        "import", write_lines(tmp_path / "a.csv", *CLEAN), "--register", "--study", tmp_path / "new"
    )
    assert list(Study.open(tmp_path / "new").models) == ["m"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,-1,1", "line 2: weight"),
        ("1,1,", "line 2: agi, weight and size"),
        ("1,1,1", "no Pareto"),
    ],
)
def test_bad_microdata_are_refused(study, tmp_path, row, message):
    file = write_lines(tmp_path / "units.csv", "agi,weight,size", row)
    assert message in cli("import", "--microdata", file, "--study", study, status=1)
