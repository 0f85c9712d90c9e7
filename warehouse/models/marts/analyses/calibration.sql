{% set means = {
    'coverage_50': 'is_covered_50::integer', 'coverage_90': 'is_covered_90::integer',
    'mean_pit': 'pit', 'pinball_loss': 'pinball_loss', 'wis': 'wis', 'crps': 'crps',
    'relative_wis': 'relative_wis', 'relative_crps': 'relative_crps'
} %}

select
    model_id,
    count(*) filter (where is_pooled) as n_questions,
    {% for name, value in means.items() %}
        avg(scores.{{ value }}) filter (where is_pooled) as {{ name }},
    {% endfor %}
    {% for name, value in means.items() %}
        avg(scores.{{ value }}) filter (where not is_pooled) as run_{{ name }},
    {% endfor %}
    count(*) filter (where not is_pooled) as n_runs,
    avg(absolute_error) filter (where is_pooled) as absolute_error
from {{ ref('calibration_scores') }} as scores
where is_last_round
group by model_id
