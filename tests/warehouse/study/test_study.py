import pytest

from tests.support import ROOT
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import REGISTRIES, Claim, Model, Settings
from warehouse.study.registry_files import read_registry, write_registry

MODELS = "model_id,litellm_model,{}\nm,openai/m,{}\n"
QUANTITIES = "quantity_id,name,definition,{}\nq,Q,D,{}\n"


@pytest.mark.parametrize("kind", [Settings, *REGISTRIES])
def test_a_registry_is_written_as_it_is_read(kind, tmp_path):
    path = StudyFolder(ROOT).path_of(kind)
    entries = read_registry(path, kind)
    write_registry(tmp_path / "copy.csv", kind, entries)
    assert read_registry(tmp_path / "copy.csv", kind) == entries


def test_values_are_read_as_people_type_them(study):
    (study / "models.csv").write_text(
        "Model ID;LiteLLM Model;Mechanism;Is Frontier;Max Tokens;Temperature\n"
        "m;openai/m;Function Call;YES;8.000;0,7\nn;None;;;;none\n"
    )
    (study / "quantities.csv").write_text(QUANTITIES.format("lower_support", "-Inf"))
    opened = StudyFolder.open(study)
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
        ("models.csv", MODELS.format("temprature", "1"), "Did you mean temperature"),
        ("models.csv", MODELS.format("request_options", "top_p"), "line 2: .*JSON object"),
        (
            "models.csv",
            MODELS.format("request_options", '"{""api_key"": 1}"'),
            "may not set api_key",
        ),
        ("models.csv", "model_id,litellm_model,former_ids\nm,a/b,\nn,a/c,m", "one row only"),
        ("quantities.csv", QUANTITIES.format("lower_bound", "0"), "Did you mean lower_support"),
        ("quantities.csv", QUANTITIES.format("scale", "logit"), "needs lower_support and upper"),
        ("factors.csv", "factor,level,temperature\na,x,0\nb,y,1", "both set temperature"),
        ("factors.csv", "factor,level\nround,x", "cannot be called round"),
        ("accepted_issues.csv", "issue,count,reason\nnope,1,x", "line 2: issue should be one of"),
        ("study.toml", "quantiles = [0.05, 0.5, 0.95]", "in percent"),
        ("study.toml", "quantiles = [5, 95]", "3 to 99 levels"),
        ("study.toml", "title = x", "line 1"),
        ("study.toml", "rnus = 3", "rnus is not a setting"),
        ("study.toml", 'score_release = "x"', "score_release names 'x'"),
    ],
)
def test_a_mistake_is_named_with_its_file(study, name, text, message):
    (study / name).write_text(text)
    with pytest.raises(StudyError, match=f"{name}.*{message}"):
        StudyFolder.open(study)


def test_own_columns_are_labels_and_a_count_may_have_a_separator(study):
    (study / "models.csv").write_text(MODELS.format("Team,max_tokens", 'red,"2,000"'))
    model = StudyFolder.open(study).models["m"]
    assert (model.labels, model.max_tokens) == ({"team": "red"}, 2000)


@pytest.mark.parametrize(
    ("stated", "read"),
    [
        ("1,04", "1.04"),
        ("> 2 050,5 %", ">2050.5%"),
        ("5E−5", "5e-5"),
        ("0.010", "0.010"),
        ("GPT-5.4", "GPT-5.4"),
        ("2022-23", "2022-23"),
    ],
)
def test_a_stated_figure_is_read_like_any_number(study, stated, read):
    (study / "claims.csv").write_text(f"claim_id;fact_id;stated\nc;n_runs;{stated}")
    assert StudyFolder.open(study).read(Claim)[0].stated == read


@pytest.mark.parametrize("name", ["Claims.csv", "arms.xlsx", "prompt.txt.txt", "factor.csv"])
def test_a_file_that_is_nearly_one_of_ours_is_named(study, name):
    (study / name).touch()
    said = []
    StudyFolder.open(study, said.append)
    assert [f"{name} is not read. If you meant it as" in line for line in said] == [True]


def test_factors_cross_into_arms_that_later_rows_do_not_rename(study):
    rows = ["tone,plain,,One.", "tone,dry,,Two.", "heat,0,0,", "heat,1,1,Three."]
    (study / "factors.csv").write_text("\n".join(["factor,level,temperature,clarification", *rows]))
    arms = StudyFolder.open(study).arms
    assert {name: (arm.temperature, arm.clarification) for name, arm in arms.items()} == {
        "main": (0, "One."),
        "tone=dry": (0, "Two."),
        "heat=1": (1, "Three.\nOne."),
        "heat=1,tone=dry": (1, "Three.\nTwo."),
    }
    with (study / "factors.csv").open("a") as file:
        file.write("\nage,young\nage,old\ntone,warm")
    assert arms.keys() < StudyFolder.open(study).arms.keys()
    with (study / "factors.csv").open("a") as file:
        file.writelines(f"\nf{n},{level}" for n in range(40) for level in "ab")
    with pytest.raises(StudyError, match="the limit is 1,000"):
        StudyFolder.open(study)
