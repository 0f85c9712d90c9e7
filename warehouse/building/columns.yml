# The columns that several marts share. Each gets this description and unit in the database,
# unless its mart's own YAML gives it another.
api_identifier:
  description: The name under which the model was requested.
arm:
  description: The protocol under which the question was asked; `main` unless it was varied.
band:
  description: >-
    The range of real tax rates in which the median implied rate falls, or why there is none.
baseline_center:
  unit: own unit
  description: The center in the baseline arm.
baseline_p05:
  unit: own unit
  description: The pooled 5% quantile in the baseline arm.
baseline_p95:
  unit: own unit
  description: The pooled 95% quantile in the baseline arm.
baseline_width_90:
  unit: own unit
  description: The width of the pooled 90% interval in the baseline arm.
benchmark_id:
  description: The people that the model is compared with, as models.csv names them.
between_sd:
  unit: working scale
  description: The population SD of the runs' points, on the working scale.
between_share:
  unit: share
  description: The fraction of the variance that lies between runs; null if there is none at all.
bh_p:
  unit: p-value
  description: >-
    The p-value after the Benjamini-Hochberg adjustment over the table's family of tests.
budget_label:
  description: The completion budget in tokens, with any exception.
calibration_score:
  unit: p-value
  description: >-
    Cooke's calibration: the p-value of the bins in which the true values fell.
center:
  unit: own unit
  description: The mean of the usable runs' points, taken on the working scale and mapped back.
center_change:
  unit: own unit
  description: The arm's center less the baseline's.
center_ratio:
  unit: ratio
  description: The second center over the first; null unless the quantity is on a log scale.
combined_score:
  description: The calibration score times the information score.
cost_per_run_usd:
  description: The cost of the requests per usable run, in US dollars; null if unknown.
coverage:
  unit: share
  description: The share of those intervals that held the truth; null like stated_coverage.
coverage_50:
  unit: share
  description: The share of the stated 50% intervals that held the truth.
coverage_90:
  unit: share
  description: The share of the stated 90% intervals that held the truth.
coverage_high:
  unit: share
  description: The upper end of the 95% interval for the coverage.
coverage_low:
  unit: share
  description: >-
    The lower end of Wilson's 95% interval for the coverage, in which a family's answers count for
    less, as the jackknife finds. With under five families, each counts as one answer.
crps:
  unit: working scale
  description: The exact continuous ranked probability score, tails included.
earlier_turns:
  description: >-
    The turns before the last, in order, each with its prompt_text and the model's unchanged
    response_text; null if the prompt has one turn.
effect_high:
  unit: by row
  description: The upper end of the effect's 95% interval; null like the lower.
effect_low:
  unit: by row
  description: The lower end of the effect's 95% interval; null if `no_interval_reason` says why.
eti_p50:
  description: >-
    The median of the pooled elasticity of taxable income (ETI), with lower tails starting at zero.
fact_id:
  description: The fact's kind, followed by what it is about.
fact_kind:
  description: The kind of fact, from the seed fact_kinds.
fact_name:
  description: What the fact means, in words.
fact_order:
  description: The fact's position in printed lists.
factor:
  description: >-
    What was varied: a factor of factors.csv, `round`, or `arm` for an arm that was written or
    imported.
finding:
  description: The fact's verdict under the chosen reading.
first_author:
  description: The first author's surname without accents, or an institution; null if unmatched.
gap_high:
  unit: by row
  description: The upper end of the gap's 95% interval; null if there is none.
gap_low:
  unit: by row
  description: The lower end of the gap's 95% interval; null if there is none.
group:
  description: The group that models.csv puts the respondent in, such as people; null if none.
highest_center:
  unit: own unit
  description: The highest of the models' centers.
highest_model_name:
  description: The model with the highest center; of several, the first in the registry.
holm_p:
  unit: p-value
  description: The p-value after Holm's adjustment over the table's family of tests.
identifier_type:
  description: Whether that name is an alias, a preview alias or a dated snapshot.
information_score:
  description: >-
    Cooke's information: the mean divergence from a uniform distribution, in nats.
is_accuracy:
  description: Whether the outcome needs a true value, as error and coverage do.
is_benchmark:
  description: >-
    Whether the respondent, such as a market, stands beside the panel and is in none of its pools.
is_clear:
  description: >-
    Whether the adjusted p-value is under 0.05. The report announces nothing else as a difference.
is_derived:
  description: Whether the row restates the ETI row, and so is no test of its own.
is_exact:
  description: Whether the p-value counts every arrangement, as against a seeded sample of them.
is_forecast:
  description: Whether dates show that the scored answers were given before the truth could be known.
is_headline:
  description: Whether this is the set on which the headline and robustness tables rest.
is_interpolated:
  description: >-
    Whether a run left out one of 5%, 25%, 50%, 75% and 95%, which is then read off its
    distribution.
is_ratio:
  description: >-
    Whether effects on the outcome are ratios, so that 1 is none. Otherwise they are differences.
kind:
  description: >-
    The kind of question: a `number`, an `event`, or `ordered` or unordered (`choice`) options. In a
    result, `event` stands for the last three together, which are all answered with chances.
labels:
  description: >-
    The cells under the registry's headings of your own, by heading. Each is a column of text here
    too.
level:
  description: The factor's value.
level_order:
  description: The level's position in its factor, from 1.
lower_support:
  unit: own unit
  description: The lowest value that the quantity can take; null if there is no such bound.
lowest_center:
  unit: own unit
  description: The lowest of the models' centers.
lowest_model_name:
  description: The model with the lowest center; of several, the first in the registry.
mean_magnitude:
  unit: mixed units
  description: The mean over quantities of the absolute center.
mean_magnitude_rank:
  description: The mean over quantities of the model's rank by absolute center; 1 is largest.
mean_width_90:
  unit: mixed units
  description: The mean width of the pooled 90% intervals.
mean_width_rank:
  description: The mean over quantities of the model's rank by width; 1 is narrowest.
measure:
  description: >-
    What models are ranked by: magnitude (1 is largest) or width (1 is narrowest).
mechanism_label:
  description: The output mechanism, in words.
median_point:
  unit: own unit
  description: The median of the usable runs' points.
model_id:
  description: The model's id in the registry.
model_ids:
  description: The models that are in the pool. Benchmarks are not.
model_name:
  description: The model's display name.
model_order:
  description: The model's position in the registry, from 1.
n_cells:
  description: The number of cells that take part.
n_families:
  description: >-
    The number of quantities with each family counted once. An interval rests on these, and needs
    five.
n_models:
  description: The number of models that take part.
n_models_in_range:
  description: The number of models whose center is in the review range, ends included.
n_people:
  description: The number of the benchmark's people that the row is over.
n_personas:
  description: The number of personas that the row is over.
n_questions:
  description: The number of resolved quantities that the model answered.
n_requests:
  description: The number of logged API requests.
n_runs:
  description: The number of usable runs.
no_interval_reason:
  description: Why there is no interval, in a sentence; null if there is one.
number_format:
  description: The Python format in which the value is printed; null for a name.
option:
  description: The option; null for an event or a number.
option_order:
  description: The option's position in its question, from 1.
organization:
  description: The lab that made the model; null if not stated.
other_group:
  description: The group of the respondent that this one is set against; null if none.
outcome:
  description: >-
    What is measured of each run: `position` is its median, in yardsticks, and `spread` is its
    width. With a true value, `error` is its weighted interval score in yardsticks, and `coverage`
    is whether its 90% interval (or else the outermost shared one) held the truth. For an event,
    `probability` is the chance that it states, and `brier` is the square of its error. For ordered
    options, these are the expected place and the ranked probability score.
outcome_id:
  description: The id of the per-model outcome that is tested.
outcome_name:
  description: The outcome's label.
p_holm:
  unit: p-value
  description: The p-value after Holm's adjustment over all of the study's tests.
p_value:
  unit: p-value
  description: The two-sided permutation p-value, unadjusted; null where no test is made.
persona_id:
  description: The persona that the model answered as, or the person who answered; null if none.
pinball_loss:
  unit: working scale
  description: >-
    The mean pinball loss at the levels that the question's runs share, on the working scale.
place:
  description: The rank of the model's mean rank; tied models share.
plausible_share:
  description: The fraction of implied rates strictly between 0 and 1; null if there are none.
pool:
  description: >-
    How a pool combines its members: `linear` averages their distributions, and `median` takes the
    median of each quantile. Null for a model, a person, or a group's average member.
pooled_p05:
  unit: own unit
  description: The 5% quantile of the equal mixture of the runs.
pooled_p25:
  unit: own unit
  description: The 25% quantile of the equal mixture of the runs.
pooled_p50:
  unit: own unit
  description: The median of the equal mixture of the runs.
pooled_p75:
  unit: own unit
  description: The 75% quantile of the equal mixture of the runs.
pooled_p95:
  unit: own unit
  description: The 95% quantile of the equal mixture of the runs.
predictor_name:
  description: The label of the leaderboard score.
prompt_hash:
  description: >-
    The first 128 bits of the SHA-256 of the prompt's text; null for an answer that came without its
    prompt.
provider_path:
  description: The route by which the model was called.
quantity_id:
  description: The quantity's id in the registry.
quantity_name:
  description: The quantity's display name.
quantity_order:
  description: The quantity's position in the registry, from 1.
reasoning_label:
  description: The reasoning setting, in words.
reference_level:
  description: >-
    The level that this one is compared with: the factor's first, or an arm's baseline.
respondent_name:
  description: The display name of a model or a person, of a pool, or of a group's average member.
review_lower:
  unit: own unit
  description: The lower end of the range in the literature; null if none is given.
review_source:
  description: The works behind the review range; null if not stated.
review_upper:
  unit: own unit
  description: The upper end of the range in the literature; null if none is given.
row_order:
  description: The row's position in the printed table.
run_index:
  description: The slot's number within its cell. Personas are numbered in the order of their ids.
sampling_label:
  description: The temperature and the batching, in words.
score_id:
  description: The id of the leaderboard score.
set_id:
  description: The set of quantities, as the registry names it.
spearman_rho:
  description: Spearman's rank correlation of the score and the outcome; null if one is constant.
spread:
  unit: own unit
  description: The highest center less the lowest.
spread_to_width:
  unit: widths
  description: >-
    The spread over the mean width, as the two are compared; null if that width is zero.
success_rate:
  unit: share
  description: Usable runs as a fraction of planned runs.
tau_p05:
  description: >-
    The 5% quantile of the implied tax rate, as a fraction; null if the signs imply none.
tau_p50:
  description: The median implied tax rate, as a fraction; null if the signs imply none.
tau_p95:
  description: >-
    The 95% quantile of the implied tax rate, as a fraction; null if the signs imply none.
text_value:
  description: The fact, where it is a name; null where it is a number.
top_rate_p50:
  unit: share
  description: The top tax rate at the median ETI in the baseline scenario, as a fraction.
trait:
  description: The column of personas.csv.
trait_value:
  description: A value of the trait, or for a number the range of one of its thirds.
true_option:
  description: The option that came about; null while unresolved.
true_value:
  unit: own unit
  description: The known answer; null while unresolved. It is never sent to a model.
unit:
  description: The unit of the row's numbers, such as `widths`, `ratio` or `change of share`.
unit_name:
  description: Where the unit is the questions' own, its name in quantities.csv; otherwise null.
upper_support:
  unit: own unit
  description: The highest value that the quantity can take; null if there is no such bound.
value:
  description: The fact, where it is a number; null where it is a name.
value_order:
  description: The value's place. It counts numbers from the lowest, and other values from the commonest.
wave:
  description: The round in which the model was asked; null if not stated.
width_90:
  unit: own unit
  description: The width of the pooled 90% interval.
wis:
  unit: working scale
  description: The weighted interval score, which is twice the pinball loss.
within_sd:
  unit: working scale
  description: The root of the mean variance of the runs' own distributions, on the working scale.
working_center:
  unit: working scale
  description: The center on the working scale, which is the value itself, its log or logit.
working_spread:
  unit: working scale
  description: The highest center less the lowest, as they are compared; null on a linear scale.
working_width:
  unit: working scale
  description: The mean width that the spread is divided by; null on a linear scale.
working_width_90:
  unit: working scale
  description: The width of the pooled 90% interval on the working scale.
year:
  description: The first year that the citation names; null if unmatched.
