"""The kinds of row in the mart `data_issues`, each with what it means for a reader."""

ISSUE_KINDS = {
    "quantity_changed": "Quantities that were edited after they were answered",
    "persona_changed": "Arms with personas that were edited after they were answered",
    "arm_changed": "Arms whose settings were edited after they were answered",
    "asked_after_resolution": "Cells that were asked when the true value could be known",
    "mixed_protocols": "Cells whose runs were asked with different settings",
    "several_protocols": "Models that were asked different questions with different settings",
    "unregistered_arm": (
        "Arms, levels or rounds that have answers but no row, and so need former_ids or is_excluded"
    ),
    "no_answer_code": "Runs that are left out, since a number such as -99 is a code for no answer",
    "unit_slip": "Runs that are left out, since their own repeats show them to be in another unit",
    "far_from_others": "Runs so far from the other respondents' that they may be in another unit",
    "truth_outside_support": "True values that lie outside their quantity's bounds",
    "truth_on_bound": "Quantities on a logit scale whose true value is a bound, like an event's",
    "spans_magnitudes": "Quantities whose answers span orders of magnitude on a linear scale",
    "few_shared_levels": "Quantities whose runs have too few levels in common to be scored well",
    "levels_taken_away": "Cells that lack levels on which the other respondents could be scored",
    "zero_on_log": "Quantities on the log scale with a zero, for which the scale count is better",
    "extra_runs": "Cells with more imported runs than planned",
    "outside_support": "Runs that reach beyond the quantity's bounds",
    "incomplete_cell": "Cells with fewer usable runs than planned",
    "too_few_runs": "Cells with too few runs to show how the answers vary",
    "signs_cancel": "Cells whose runs disagree in sign, so that their center says little",
    "several_wordings": "Quantities that different models were asked about in different words",
    "missing_clarification": "Cells that were asked without their arm's clarification",
    "several_hosts": "Models that a router served from several hosts, or by several models",
    "served_model_changed": "Cells in which the provider says that different models answered",
    "rejected_line": "Lines that could not be imported",
}

# The kinds that make a run unusable.
SLIPS = ("no_answer_code", "unit_slip")


def slips_left_out(n_runs: int) -> str:
    """Say, wherever results are shown, that they lack these runs."""
    if n_runs == 1:
        return "1 answer is left out as a slip: a code for no answer, or a number in another unit."
    kinds = "codes for no answer, or numbers in another unit"
    return f"{n_runs:,} answers are left out as slips: {kinds}."
