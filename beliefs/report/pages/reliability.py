"""Whether the stated chances of events come true, for the page Skill."""

from beliefs.report.catalog import Catalog
from beliefs.report.drawing import plots
from beliefs.report.page import Row

_MOST_ARMS = 12


def reliability(catalog: Catalog, arm: str) -> tuple[list[Row], dict[str, Row]]:
    """Return the scores and the curves of each arm in the round of this one."""
    scores = catalog.grouped("from event_calibration order by brier, model_name", "arm")
    points = catalog.grouped(
        "select *, model_name as name from event_reliability join panel_models using (model_id) "
        "order by model_order, probability",
        "arm",
    )
    columns, parts, charts = catalog.columns("event_calibration"), [], {}
    titles = {"Score": "brier", f"{catalog.asked('event').capitalize()}s": "n_questions"}
    titles |= {"Of the mean run": "brier_of_mean", "Of the median run": "brier_of_median"}
    titles |= {"Log score": "log_score", "Mean stated chance": "mean_probability"}
    titles |= {"Happened": "observed_share"}
    same_round = [key for key in scores if catalog.arms.round(key) == catalog.arms.round(arm)]
    for n, key in enumerate(sorted(same_round, key=lambda key: (key != arm, key))[:_MOST_ARMS]):
        table = [
            {catalog.noun.capitalize(): catalog.models[row["model_id"]]["link"]}
            | columns.cells(row, titles)
            | {"The score is": row["score_name"]}
            for row in scores[key]
        ]
        parts.append({"arm": key, "chart": f"reliability-{n}", "table": table})
        if key in points:
            n_models = len({point["model_id"] for point in points[key]})
            caption = (
                f"Reliability curves of {catalog.some(n_models)}, each with 20 scored questions or "
                f"more{catalog.arms.scope(key)}. The line is the share of events that happened, "
                "fitted so that it never falls as the stated chance rises. On the dashed diagonal, "
                "chances mean what they say. A dot is one stated chance, sized by how often it "
                "was given."
            )
            name = plots.named("events-reliability", key if n else None)
            charts[f"reliability-{n}"] = plots.reliability(name, caption, points[key])
    return parts, charts
