import pytest

from tests.support import ROOT
from warehouse.errors import StudyError
from warehouse.registries import Model, Settings
from warehouse.registry_files import read_registry, write_registry
from warehouse.study import REGISTRIES, Study

MODELS = "model_id,litellm_model,{}\nm,openai/m,{}\n"
QUANTITIES = "quantity_id,name,definition,{}\nq,Q,D,{}\n"


@pytest.mark.parametrize("kind", [Settings, *REGISTRIES])
def test_a_registry_is_written_as_it_is_read(kind, tmp_path):
    path = Study(ROOT).path_of(kind)
    entries = read_registry(path, kind)
    write_registry(tmp_path / "copy.csv", kind, entries)
    assert read_registry(tmp_path / "copy.csv", kind) == entries


def test_values_are_read_as_people_type_them(study):
    (study / "models.csv").write_text(
        "Model ID;LiteLLM Model;Mechanism;Is Frontier;Max Tokens;Temperature\n"
        "m;openai/m;Function Call;YES;8.000;0,7\nn;None;;;;none\n"
    )
    (study / "quantities.csv").write_text(QUANTITIES.format("lower_support", "-Inf"))
    opened = Study.open(study)
    assert list(opened.models.values()) == [
        Model(
            model_id="m",
            litellm_model="openai/m",
            mechanism="function_call",
            is_frontier=True,
            max_tokens=8000,
            temperature=0.7,
        ),
        Model(model_id="n", litellm_model=None),
    ]
    assert opened.quantities["q"].lower_support is None


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("models.csv", MODELS.format("mechanism", "xml"), "line 2: mechanism should be"),
        ("models.csv", MODELS.format("max_tokens", "1.5"), "line 2: .*whole number"),
        ("models.csv", MODELS.format("samples_per_request", "9"), "line 2: .*equal to 8"),
        ("models.csv", MODELS.format("api_key_env", "sk-secret"), "never the key itself.$"),
        ("models.csv", MODELS.format("predecessor_id", "x"), "predecessor_id names 'x'"),
        ("models.csv", "model_id,litellm_model\nm,a/b\nM,a/c", "line 3: 'm' is on line 2 too"),
        (
            "models.csv",
            "model_id,litellm_model\nm,a/b\nSource: us",
            "line 3: litellm_model is empty",
        ),
        ("quantities.csv", QUANTITIES.format("lower_support,upper_support", "2,1"), "below"),
        ("quantities.csv", QUANTITIES.format("review_lower", "2"), "both be given"),
        ("arms.csv", "arm,quantities\na,nothing", "quantities names 'nothing'"),
        ("study.toml", "title = x", "line 1"),
        ("study.toml", "rnus = 3", "rnus is not a setting"),
        ("study.toml", 'score_release = "x"', "score_release names 'x'"),
    ],
)
def test_a_mistake_is_named_with_its_file(study, name, text, message):
    (study / name).write_text(text)
    with pytest.raises(StudyError, match=f"{name}.*{message}"):
        Study.open(study)
