"""The kinds of row in the mart `data_issues`, each with what it means for a reader."""

ISSUE_KINDS = {
    "quantity_changed": "Quantities that were edited after they were answered",
    "mixed_protocols": "Cells whose runs were asked with different settings",
    "several_protocols": "Models that were asked different questions with different settings",
    "unregistered_arm": "Arms that have answers, and no longer a row in arms.csv",
    "unit_slip": "Runs so far from the others that they may be in another unit",
    "truth_outside_support": "True values that lie outside their quantity's bounds",
    "extra_runs": "Cells with more imported runs than planned",
    "misrecorded_run": "Runs that were recorded with other numbers than their replies give",
    "outside_support": "Runs that reach beyond the quantity's bounds",
    "incomplete_cell": "Cells with fewer usable runs than planned",
    "end_set_by_bound": "Intervals whose end is decided by a bound, and not by the answers",
    "too_few_runs": "Cells with too few runs to show how the answers vary",
    "signs_cancel": "Cells whose runs disagree in sign, so that their center says little",
    "several_wordings": "Quantities that different models were asked about in different words",
    "missing_clarification": "Cells that were asked without their arm's clarification",
    "served_model_changed": "Cells in which the provider says that different models answered",
    "rejected_line": "Lines that could not be imported",
}
