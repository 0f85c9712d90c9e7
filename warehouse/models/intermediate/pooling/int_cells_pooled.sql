with runs as (
    select
        *,
        run_variance(knots) as variance
    from {{ ref('int_runs_read') }}
    where is_usable
),

pooled as materialized (
    select
        spec_id,
        is_chosen,
        has_paper_conventions,
        arm,
        model_id,
        quantity_id,
        count(*) as n_runs,
        count(knots) < count(*) as is_normal_fallback,
        {{ exact_mean('point', 'run_index') }} as center,
        median(point) as median_point,
        exact_variance(list(point order by run_index)) as between_variance,
        coalesce({{ exact_mean('variance', 'run_index') }}, 0) as within_variance,
        mixture_quantiles(
            list(knots order by run_index) filter (where knots is not null),
            [0.05, 0.25, 0.5, 0.75, 0.95]
        ) as mixture
    from runs
    group by spec_id, is_chosen, has_paper_conventions, arm, model_id, quantity_id
),

-- Where the paper counted a run that lacks a quantile, it used a normal, clipped to the support.
bounded as (
    select
        pooled.* exclude (mixture),
        if(
            pooled.is_normal_fallback,
            list_transform(
                [-{{ z95() }}, -0.6744897501960817, 0, 0.6744897501960817, {{ z95() }}],
                lambda z: least(
                    greatest(center + z * sqrt(between_variance + within_variance), lower_support),
                    upper_support
                )
            ),
            pooled.mixture
        ) as quantiles
    from pooled
    inner join {{ ref('stg_registry__quantities') }} using (quantity_id)
)

select
    * exclude (quantiles),
    quantiles[1] as pooled_p05,
    quantiles[2] as pooled_p25,
    quantiles[3] as pooled_p50,
    quantiles[4] as pooled_p75,
    quantiles[5] as pooled_p95,
    pooled_p95 - pooled_p05 as width_90,
    {{ reported_width('pooled_p05', 'pooled_p95') }} as reported_width_90,
    sqrt(between_variance) as between_sd,
    sqrt(within_variance) as within_sd,
    between_variance / nullif(between_variance + within_variance, 0) as between_share
from bounded
