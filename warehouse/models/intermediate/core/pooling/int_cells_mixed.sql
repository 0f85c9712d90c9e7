{{ config(meta={'is_sliced': true}) }}

{% set levels = '[0.05, 0.25, 0.5, 0.75, 0.95]' %}

-- A tail rule is a branch of `shaped` and of `mixed`. Outside the two readings, only the cells that
-- the findings rest on are pooled.
with runs as (
    select
        specs.spec_id,
        specs.tail_rule,
        runs.* exclude (spec_id),
        runs.knots[2:6] as quantiles,
        quantities.lower_support,
        quantities.upper_support
    from {{ ref('int_specifications_chosen') }} as specs
    inner join {{ ref('int_runs_read') }} as runs on specs.runs_spec_id = runs.spec_id
    inner join {{ ref('stg_registry__quantities') }} as quantities using (quantity_id)
    where
        specs.spec_id = specs.mixture_spec_id and runs.is_usable
        and {{ in_slice('runs.model_id, runs.quantity_id') }}
        and (specs.is_reading or (runs.arm = {{ lead_arm() }} and quantity_id in {{ grid_quantities() }}))
),

shaped as (
    select
        *,
        case tail_rule
            when 'support' then knots
            when 'quarter_gap' then {{ run_knots('quantiles') }}
        end as shape,
        if(
            tail_rule = 'normal',
            list_transform(quantiles, lambda x: {{ to_real_line('x') }}),
            null
        ) as t,
        t[3] as normal_mean,
        if(t is null, null, greatest((t[5] - t[1]) / (2 * {{ z95() }}), 1e-9)) as normal_sd
    from runs
),

listed as (
    select
        spec_id,
        arm,
        model_id,
        quantity_id,
        lower_support,
        upper_support,
        count(*) as n_runs,
        count(quantiles) < count(*) as is_normal_fallback,
        count(*) filter (where point < 0) as n_negative_runs,
        count(*) filter (where point > 0) as n_positive_runs,
        {{ exact_mean('point', 'run_index') }} as mean_point,
        median(point) as median_point,
        list(point order by run_index) as points,
        list(shape order by run_index) filter (where shape is not null) as shapes,
        list(normal_mean order by run_index) filter (where t is not null) as means,
        list(normal_sd order by run_index) filter (where t is not null) as sds,
        coalesce(
            avg(run_variance(shape)),
            avg(if(t is null, null, {{ transformed_normal_variance('normal_mean', 'normal_sd') }})),
            0
        ) as within_variance
    from shaped
    group by spec_id, arm, model_id, quantity_id, lower_support, upper_support
),

mixed as materialized (
    select
        * exclude (points, shapes, means, sds),
        exact_variance(points) as between_variance,
        mixture_quantiles(shapes, {{ levels }}) as piecewise,
        normal_mixture_quantiles(means, sds, {{ levels }}) as normal
    from listed
)

select
    * exclude (piecewise, normal, lower_support, upper_support),
    case
        -- Where the paper counted a run that lacks a quantile, it used a clipped normal.
        when is_normal_fallback
            then list_transform(
                [-{{ z95() }}, -0.6744897501960817, 0, 0.6744897501960817, {{ z95() }}],
                lambda z: least(
                    greatest(
                        mean_point + z * sqrt(between_variance + within_variance), lower_support
                    ),
                    upper_support
                )
            )
        else coalesce(piecewise, list_transform(normal, lambda y: {{ from_real_line('y') }}))
    end as quantiles
from mixed
