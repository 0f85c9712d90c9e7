{{ config(meta={'is_sliced': true}) }}

{% set summaries = ['center', 'latent_p05', 'latent_p95', 'predictive_p05', 'predictive_p95'] %}

-- The costly summaries, for the chosen specification alone. They work on the whole real line.
with transformed as (
    select
        runs.*,
        specs.has_fixed_constants,
        {{ real_line() }} as line,
        {{ to_real_line('runs.working_point') }} as y,
        list_transform(runs.knots[2:-2], lambda x: {{ to_real_line('x') }}) as t
    from {{ ref('int_runs_read') }} as runs
    inner join {{ ref('int_specifications_chosen') }} as specs using (spec_id)
    inner join {{ ref('int_quantities_scaled') }} using (quantity_id)
    where runs.is_chosen and runs.knots is not null and {{ in_slice('model_id, quantity_id') }}
),

listed as (
    select
        arm,
        model_id,
        quantity_id,
        has_paper_conventions,
        line,
        -- The fits have constants in them, so they are given the cell in units of its own width.
        if(has_fixed_constants, 1, coalesce(
            median(nullif(t[-1] - t[1], 0)), nullif(max(y) - min(y), 0), line.unit
        )) as unit,
        list(y order by run_index) as ys,
        list(run_variance_at({{ run_knots('t') }}, levels) order by run_index) as variances
    from transformed
    group by arm, model_id, quantity_id, has_paper_conventions, has_fixed_constants, line
),

divided as (
    select
        * replace (
            list_transform(ys, lambda y: y / unit) as ys,
            list_transform(variances, lambda v: v / unit / unit) as variances
        )
    from listed
),

fitted as materialized (
    select
        * exclude (ys, variances),
        reml(ys, variances) as reml,
        -- The paper weighs a point of its uneven grid by the density alone.
        bayes(ys, variances, not has_paper_conventions) as bayes
    from divided
),

summarised as (
    select
        * exclude (reml, bayes),
        {% for method in ['reml', 'bayes'] %}
            {% for field in summaries %}
                {{ from_real_line('(unit * ' ~ method ~ '.' ~ field ~ ')') }}
                    as {{ method }}_{{ field }},
            {% endfor %}
        {% endfor %}
        unit * reml.tau as reml_tau,
        unit * bayes.tau as bayes_tau
    from fitted
)

select
    arm,
    model_id,
    quantity_id,
    has_paper_conventions,
    scaled.yardstick,
    {% for method in ['reml', 'bayes'] %}
        {% for field in summaries %}
            {% set name = method ~ '_' ~ field %}
            {{ from_working('summarised.' ~ name) }} as {{ name }},
        {% endfor %}
        {{ reported_width(
            'summarised.' ~ method ~ '_predictive_p05', 'summarised.' ~ method ~ '_predictive_p95'
        ) }} as {{ method }}_working_width,
    {% endfor %}
    reml_tau,
    bayes_tau
from summarised
inner join {{ ref('int_quantities_scaled') }} as scaled using (quantity_id)
