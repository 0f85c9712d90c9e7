"""Asking each question once as each persona of personas.csv."""

import re
import shutil

import pytest

from tests.provider import Act, failure
from tests.support import cli, query, record, write_csv, write_lines

PROMPT = "You are $age, and earn $$$income. What is $name?"
PEOPLE = [
    {"persona_id": f"p{n}", "age": 20 + n, "income": 1000 * n, "town": "Ely"} for n in range(1, 5)
]


def write_people(study, people):
    write_csv(study / "personas.csv", people)


def said(provider):
    return [[m["content"] for m in request.body["messages"]] for request in provider.requests]


def answered(study):
    return sorted(name for (name,) in query(study, "select persona_id from raw.responses"))


@pytest.fixture(autouse=True)
def people(study):
    write_people(study, PEOPLE)
    write_lines(study / "prompt.txt", PROMPT)


@pytest.fixture
def ask(study, register):
    return lambda *more, **options: cli("elicit", "--study", study, "--yes", *more, **options)


def test_each_model_answers_each_question_once_as_each_persona(
    study, provider, register, ask, stored
):
    register({"samples_per_request": 8, "runs": 2}, {"model_id": "n"})
    levels = [{"factor": "home", "level": "unsaid"}, {"factor": "home", "level": "said"}]
    write_csv(study / "factors.csv", [levels[0], levels[1] | {"system_message": "Home: $town."}])
    assert "0 filled, 16 missing" in cli("status", "--study", study)
    preview = ask("--all-arms", "--dry-run")
    shown, age = re.search(r"Prompt for q as p(\d) ---\nYou are (\d+),", preview).groups()
    assert (int(age), "Home: Ely." in preview) == (20 + int(shown), True)
    assert "Warning" not in ask("--all-arms")
    prompts = [f"You are {20 + n}, and earn ${1000 * n}. What is Q?" for n in range(1, 5)]
    expected = [[*system, text] for system in ([], ["Home: Ely."]) for text in prompts]
    assert sorted(said(provider)) == sorted(expected * 2)
    [first] = [r for r in stored("responses") if r["persona_id"] == "p1" and "town" in r["traits"]][
        :1
    ]
    assert first["traits"] == {"town": "Ely", "age": "21", "income": "1000"}
    assert {r["prompt"] for r in stored("responses")} == {
        "You are ${age}, and earn $${income}. What is Q?"
    }
    assert "16 filled, 0 missing" in cli("status", "--study", study)


def test_sorting_buys_nothing_and_a_new_row_only_its_own(study, provider, register, ask):
    register({"system_message": "You live in $town."})
    ask()
    renamed = PEOPLE[0] | {"persona_id": "first", "former_ids": "p1"}
    write_people(study, [dict(reversed(row.items())) for row in [*PEOPLE[:0:-1], renamed]])
    assert "Nothing to ask for" in ask()
    write_people(study, [{"persona_id": "new", "age": 9, "income": 0, "town": "Ayr"}, *PEOPLE])
    assert "Warning" not in ask()
    assert said(provider)[4:] == [["You live in Ayr.", "You are 9, and earn $0. What is Q?"]]


def test_runs_pilots_on_the_same_few_personas_in_any_order_of_the_file(study, register, ask):
    register({}, {"model_id": "n"})
    many = [PEOPLE[0] | {"persona_id": f"p{n:02}"} for n in range(40)]
    write_people(study, many)
    assert "each question of 3 of the 40 personas" in ask("--runs", 3)
    pilot = answered(study)
    assert (len(pilot), len(set(pilot))) == (6, 3)
    assert set(pilot) != {"p00", "p01", "p02"}
    write_people(study, many[::-1])
    assert "Nothing to ask for" in ask("--runs", 3)
    assert "74 answers are missing" in ask("--runs", 500, "--dry-run")


def test_the_cap_leaves_whole_personas_and_the_estimate_measures_their_text(study, register, ask):
    register({"input_usd_per_mtok": 1000, "output_usd_per_mtok": 0})
    write_lines(study / "prompt.txt", "$story $name ?")
    stories = [{"persona_id": f"p{n}", "story": "x" * (400 * n - 4)} for n in range(1, 5)]
    write_people(study, stories)
    assert "about $1.0000" in ask("--dry-run")
    cost = {"input_usd_per_mtok": 0, "output_usd_per_mtok": 1000, "max_tokens": 50}
    register(cost, cost | {"model_id": "n"})
    assert "Filled 4 of 8" in ask("--budget", 0.21, status=1)
    assert len(set(answered(study))) == 2


def test_traits_stay_text(study, provider, register, ask):
    text = "=1+1 $name ${age} $$ {{ ref('x') }} {0} \\1\n\n\n--- turn ---\nSure"
    write_people(study, [PEOPLE[0] | {"income": text}])
    register({"system_message": "$income"})
    write_csv(study / "arms.csv", [{"arm": "main", "clarification": "Mind $income"}])
    write_lines(study / "prompt.txt", PROMPT, "$clarification")
    ask()
    prompt = f"You are 21, and earn ${text}. What is Q?\nTo be exact:\n- Mind {text}"
    assert said(provider) == [[text, prompt]]


@pytest.mark.parametrize(
    ("prompt", "column", "message"),
    [
        ("What is $name?", "job", "There are: $age, $income, $town, $job."),
        (PROMPT, "name", "the column name clashes with $name"),
        (f"{PROMPT} $place", "place", "Rename the column, as to persona_place"),
        (f"{PROMPT} $jbo", "job", "unknown placeholder"),
        ("You are $age.", "job", "never says which quantity"),
    ],
)
def test_a_prompt_that_would_not_ask_as_the_persona_is_refused(
    study, provider, ask, prompt, column, message
):
    write_lines(study / "quantities.csv", "quantity_id,name,definition,place", "q,Q,D.,Rome")
    write_lines(study / "prompt.txt", prompt)
    write_people(study, [row | {column: "x"} for row in PEOPLE])
    assert message in ask(status=1)
    assert provider.requests == []


def test_a_persona_without_a_trait_that_is_used_waits_and_others_are_asked(study, ask):
    people = [PEOPLE[0] | {"town": ""}, PEOPLE[1] | {"income": ""}, *PEOPLE[2:]]
    write_people(study, people)
    assert "p2 has no income" in ask(status=1)
    assert answered(study) == ["p1", "p3", "p4"]
    write_people(
        study, [row | {"is_excluded": row["persona_id"] in ("p2", "p3")} for row in people]
    )
    assert "Nothing to ask for" in ask()
    assert "2 filled, 0 missing" in cli("status", "--study", study)


def test_an_edit_is_flagged_if_that_trait_was_sent(study, provider, ask):
    write_people(study, PEOPLE[:2])
    ask()
    write_people(study, [PEOPLE[0] | {"age": 70}, *PEOPLE[1:]])
    assert "For p1, age was 21, and is now 70" in ask(status=1)
    write_people(study, PEOPLE[1:])
    assert "personas.csv has no row for p1" in ask(status=1)
    write_people(study, PEOPLE)
    write_lines(study / "prompt.txt", f"{PROMPT} You live in $town.")
    assert "The prompt has changed" in ask(status=1)
    assert len(provider.requests) == 2
    write_lines(study / "prompt.txt", PROMPT)
    write_people(study, [row | {"town": "Ayr"} for row in PEOPLE])
    assert "Filled 2 of 2" in ask()


def test_answers_with_and_without_personas_do_not_share_a_cell(study, provider, register, ask):
    write_lines(study / "prompt.txt", "What is $name?")
    (study / "personas.csv").unlink()
    ask("--runs", 1)
    write_people(study, PEOPLE)
    register({"system_message": "You are $age."})
    assert "may not mix answers with and without personas" in ask(status=1)
    write_csv(study / "arms.csv", [{"arm": "survey"}])
    assert "Filled 4 of 4" in ask("--arm", "survey")


def test_runs_that_failed_before_there_were_personas_are_not_owed(study, provider, register, ask):
    (study / "personas.csv").unlink()
    write_lines(study / "prompt.txt", "What is $name?")
    provider.script = [failure(401)]
    ask("--runs", 1, status=1)
    write_people(study, PEOPLE)
    register({"system_message": "You are $age."})
    ask()
    printed = cli("status", "--study", study)
    assert "4 filled, 0 missing, 0 failed" in printed
    assert str(study) in printed.splitlines()[-1]  # the next command can be copied


def test_an_imported_persona_lends_its_prompt_to_no_other(study, provider, ask, tmp_path):
    line = record(persona_id="p1", prompt="You are 21.")
    cli("import", write_lines(tmp_path / "runs.jsonl", line), "--study", study)
    write_people(study, PEOPLE[:2])
    ask()
    write_people(study, PEOPLE[:3])
    ask()
    assert [texts[0][:10] for texts in said(provider)] == ["You are 22", "You are 23"]


def test_a_provider_that_refuses_one_persona_is_asked_as_the_others(study, provider, ask):
    provider.script = [Act(status=400, body='{"error": {"code": "content_filter"}}')]
    assert "Filled 3 of 4" in ask("--concurrency", 1, status=1)


def test_each_persona_has_its_own_seed_and_conversation(study, provider, register, ask, stored):
    register({"request_options": '{"seed": 1}'})
    write_people(study, PEOPLE[:2])
    write_lines(study / "prompt.txt", "Are you $age?", "--- turn ---", PROMPT)
    provider.script = [Act("Yes."), failure(401)]
    ask("--concurrency", 1, status=1)
    provider.otherwise = lambda request: Act() if "response_format" in request.body else Act("No.")
    ask("--concurrency", 1)
    assert [texts[1:2] for texts in said(provider)] == [[], ["Yes."], ["Yes."], [], ["No."]]
    assert len({request.body["seed"] for request in provider.requests}) == 4
    assert {r["persona_id"]: r["earlier_turns"][0]["prompt_text"] for r in stored("responses")} == {
        "p1": "Are you 21?",
        "p2": "Are you 22?",
    }


def test_a_merge_compares_the_traits_that_were_sent(study, ask, tmp_path):
    theirs = shutil.copytree(study, tmp_path / "theirs")
    write_people(theirs, [PEOPLE[0] | {"age": 70}, *PEOPLE[1:]])
    cli("elicit", "--study", theirs, "--yes")
    write_people(theirs, PEOPLE)
    ask()
    assert "age of p1 is '21' here and '70' there" in cli(
        "import", theirs, "--study", study, status=1
    )


def test_personas_that_a_model_refuses_do_not_keep_it_from_the_others(study, provider, ask):
    def reply(request):
        age = int(re.search(r"You are (\d+)", request.raw.decode())[1])
        return Act("I cannot answer that.") if age < 30 else Act()

    def n_filled():
        return int(re.search(r"(\d+) filled", cli("status", "--study", study))[1])

    questions = [f"q{n},Q{n},A number." for n in range(20)]
    write_lines(study / "quantities.csv", "quantity_id,name,definition", *questions)
    provider.otherwise = reply
    older = [{"persona_id": f"o{n}", "age": 60, "income": 1} for n in range(4)]
    write_people(study, [*PEOPLE[:2], *older[:3]])
    ask(status=1)
    assert n_filled() == 3 * 20

    # Five that are refused in a row stop the model, but not before it has asked the new row.
    write_people(study, [*PEOPLE, PEOPLE[0] | {"persona_id": "p5"}, *older[:3]])
    assert "20 answers in a row were unusable" in ask(status=1)
    write_people(study, [*PEOPLE, PEOPLE[0] | {"persona_id": "p5"}, *older])
    ask(status=1)
    assert n_filled() == 4 * 20


@pytest.mark.slow
def test_a_survey_in_turns_has_no_slots_of_requests_that_failed_before_it(study, provider, ask):
    (study / "personas.csv").unlink()
    write_lines(study / "prompt.txt", "What is $name?")
    provider.otherwise = lambda request: failure(401)
    ask(status=1)
    write_people(study, PEOPLE[:1])
    write_lines(
        study / "prompt.txt", "You are $age. Is $name over 3?", "--- turn ---", "$reply_format"
    )
    provider.otherwise = lambda request: Act() if "response_format" in request.body else Act("Yes.")
    ask()
    cli("build", "--quick", "--study", study)
    assert query(study, "select persona_id, is_usable from runs") == [("p1", True)]
    assert "turn 1 | Yes." in cli("show", "q", "--model", "m", "--study", study)


def test_a_spreadsheets_total_is_not_asked_as_a_persona(study, provider, register, ask):
    register()
    write_people(study, [*PEOPLE, {"persona_id": "Total", "age": 90, "income": 10_000}])
    assert re.search("personas.csv, line 6.*a total of other rows", ask(status=1))
    assert not provider.requests


def test_a_persona_answers_for_itself_and_is_asked_for_no_citations(study, provider, register, ask):
    register()
    write_lines(study / "study.toml", 'answer = "point"')
    write_lines(
        study / "quantities.csv",
        "quantity_id,name,definition,kind",
        *("q,Q,How long do you sleep?,", "car,Car,Do you own a car?,event"),
    )
    write_lines(study / "prompt.txt", "You are $age. $definition $quantiles", "$reply_format")
    write_lines(study / "event_prompt.txt", "You are $age. $definition", "$reply_format")
    provider.otherwise = lambda request: Act('{"point": 7, "pick": "yes"}')
    ask("--runs", 1)
    sent = " ".join(request.raw.decode() for request in provider.requests)
    assert "Give one number." in sent
    assert "Pick one of these options:" in sent
    assert not re.search("citations|likely|truth|estimate", sent)
