{{ config(meta={'is_sliced': true}) }}

{% set summaries = ['center', 'latent_p05', 'latent_p95', 'predictive_p05', 'predictive_p95'] %}

-- The costly summaries, for the chosen specification alone. They work on the transformed scale.
with transformed as (
    select
        runs.*,
        quantities.lower_support,
        quantities.upper_support,
        {{ to_real_line('runs.point') }} as y,
        list_transform(runs.knots[2:6], lambda x: {{ to_real_line('x') }}) as t
    from {{ ref('int_runs_read') }} as runs
    inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
    where runs.is_chosen and runs.knots is not null and {{ in_slice('model_id, quantity_id') }}
),

listed as (
    select
        arm,
        model_id,
        quantity_id,
        has_paper_conventions,
        lower_support,
        upper_support,
        list(y order by run_index) as ys,
        list(run_variance({{ run_knots('t') }}) order by run_index) as variances
    from transformed
    group by all
),

fitted as materialized (
    select
        * exclude (ys, variances),
        reml(ys, variances) as reml,
        -- The paper weighs a point of its uneven grid by the density alone.
        bayes(ys, variances, not has_paper_conventions) as bayes
    from listed
)

select
    arm,
    model_id,
    quantity_id,
    has_paper_conventions,
    {% for method in ['reml', 'bayes'] %}
        {% for field in summaries %}
            {{ from_real_line(method ~ '.' ~ field) }} as {{ method }}_{{ field }},
        {% endfor %}
    {% endfor %}
    reml.tau as reml_tau,
    bayes.tau as bayes_tau
from fitted
