"""A synthetic survey, with what was planted in it.

`alike` answers as the people do, apart from a tenth of the personas, which it skips. `flat` gives
everyone 50 hours and coffee. The high anchor adds 2 hours. Each person saw one anchor.
"""

import numpy as np

from tests.support import cli, write_csv, write_lines

N_PERSONAS = 240
DRINKS = ("tea", "coffee", "water")
QUESTIONS = (
    "quantity_id,name,definition,unit,kind,options",
    "hours,Hours of work,How many hours do you work in a week?,hours,,",
    "vote,Voting,Will you vote?,,event,",
    "drink,Drink,What do you drink?,,choice,tea;coffee;water",
    "agree,Agreement,Do you agree?,,ordered,no;somewhat;yes",
    "few,Three answers,A worked example.,,,",
    "shares,Ten picks,A worked example.,,choice,tea;coffee;water",
)


def write_survey(folder, n_personas=N_PERSONAS):
    """Write a study, and import its people and its models' answers."""
    rng = np.random.default_rng(31)
    write_lines(folder / "study.toml", 'title = "A synthetic survey"', "is_synthetic = true")
    write_lines(folder / "models.csv", "model_id,litellm_model", "alike,x/a", "flat,x/b")
    write_lines(folder / "quantities.csv", *QUESTIONS)
    write_lines(
        folder / "factors.csv",
        "factor,level,clarification,temperature",
        *("anchor,none,,", "anchor,high,Is it over 90?,", "heat,cold,,0", "heat,hot,,1"),
    )

    def picks():
        return {
            "vote": rng.choice(["yes", "no"], p=[0.6, 0.4]),
            "drink": rng.choice(DRINKS, p=[0.5, 0.3, 0.2]),
            "agree": rng.choice(["no", "somewhat", "yes"]),
        }

    people, points, chosen = [], [], []
    for n in range(n_personas):
        age, own = rng.integers(18, 90), rng.normal(0, 6)
        traits = {
            "age": age,
            "school": rng.choice(["College", "college", "=none"]),
            "name": f"N{n}",
        }
        persona, anchor = {"persona_id": f"p{n}"}, "high" if n % 2 else "none"
        hours = {a: 30 + age / 5 + own + 2 * (a == "high") for a in ("none", "high")}
        people.append(
            persona | traits | picks() | {"anchor": anchor, "hours": hours[anchor] + rng.normal()}
        )
        for anchor, heat in ((a, h) for a in ("none", "high") for h in ("cold", "hot")):
            cell = persona | {"anchor": anchor, "heat": heat}
            stated = {"flat": 50 + 2 * (anchor == "high"), "alike": hours[anchor] + rng.normal()}
            picked = {"flat": picks() | {"drink": "coffee"}, "alike": picks()}
            for model in ["flat"] if rng.random() < 0.1 else ["flat", "alike"]:
                asked = cell | {"model_id": model}
                points.append(asked | {"quantity_id": "hours", "point": stated[model]})
                chosen += [asked | {"quantity_id": q, "pick": p} for q, p in picked[model].items()]

    # The worked examples: (1, 2, 3) against (2, 2, 5), and shares of 2, 5, 3 against 4, 4, 2.
    example = {"model_id": "alike", "anchor": "none", "heat": "cold"}
    for person, ours, theirs in zip(people[::2], (1, 2, 3), (2, 2, 5), strict=False):
        person["few"] = theirs
        points.append(
            example | {"persona_id": person["persona_id"], "quantity_id": "few", "point": ours}
        )
    drinks = np.repeat(DRINKS, [2, 5, 3]), np.repeat(DRINKS, [4, 4, 2])
    for person, ours, theirs in zip(people[::2], *drinks, strict=False):
        person["shares"] = theirs
        chosen.append(
            example | {"persona_id": person["persona_id"], "quantity_id": "shares", "pick": ours}
        )

    cli("import", write_csv(folder / "people.csv", people), "--register", "--study", folder)
    tables = write_csv(folder / "points.csv", points), write_csv(folder / "picks.csv", chosen)
    cli("import", *tables, "--study", folder)
