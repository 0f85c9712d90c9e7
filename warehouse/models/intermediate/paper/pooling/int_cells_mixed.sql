{{ config(meta={'is_sliced': true}) }}

{% set reported = as_fractions(standard_levels()) %}

-- A tail rule is a branch of `shaped` and of `solved`. Outside the two readings, only the cells
-- that the findings rest on are pooled. All that comes out is on the working scale.
with runs as (
    select
        specs.spec_id,
        specs.tail_rule,
        specs.has_fixed_constants,
        runs.* exclude (spec_id, quantiles),
        runs.knots[2:-2] as quantiles,
        scaled.frame.scale = 'linear' as is_linear,
        if(is_linear, scaled.lower_support, null) as lower_end,
        if(is_linear, scaled.upper_support, null) as upper_end,
        {{ real_line() }} as line
    from {{ ref('int_specifications_chosen') }} as specs
    inner join {{ ref('int_paper_runs_read') }} as runs on specs.runs_spec_id = runs.spec_id
    inner join {{ ref('int_quantities_scaled') }} as scaled using (quantity_id)
    where
        specs.spec_id = specs.mixture_spec_id and runs.is_usable
        and {{ in_slice('runs.model_id, runs.quantity_id') }}
        and (
            specs.is_reading
            or (runs.arm = {{ paper_arm() }} and quantity_id in {{ grid_quantities() }})
        )
),

shaped as (
    select
        *,
        case tail_rule
            when 'support' then knots
            when 'quarter_gap' then if(is_linear, {{ paper_knots('quantiles') }}, knots)
        end as shape,
        if(
            tail_rule = 'normal', list_transform(knots, lambda x: {{ to_real_line('x') }}), null
        ) as t,
        {{ width_levels('levels') }} as ends,
        {{ read_at('t', 'levels', 50) }} as normal_mean,
        if(t is null, null, greatest(
            {{ width_between('t[2:]', 'levels', 'ends') }} / {{ normal_span('ends') }},
            1e-9 * line.unit
        )) as normal_sd
    from runs
),

listed as (
    select
        spec_id,
        arm,
        model_id,
        quantity_id,
        any_value(lower_end) as lower_end,
        any_value(upper_end) as upper_end,
        any_value(shaped.line) as line,
        {{ runs_summarised() }},
        count(quantiles) < count(*) as is_normal_fallback,
        list(shape order by run_index) filter (where shape is not null) as shapes,
        list(levels order by run_index) filter (where shape is not null) as shape_levels,
        list(normal_mean order by run_index) filter (where t is not null) as means,
        list(normal_sd order by run_index) filter (where t is not null) as sds,
        coalesce(
            avg(run_variance_at(shape, levels)),
            avg(if(t is null, null, {{ transformed_normal_variance('normal_mean', 'normal_sd') }})),
            0
        ) as within_variance
    from shaped
    group by spec_id, arm, model_id, quantity_id
),

keyed as materialized (
    select
        * exclude (points, shapes, shape_levels, means, sds),
        struct_pack(points, shapes, shape_levels, means, sds) as inputs
    from listed
),

-- Most cells are the same under both readings, and are solved once.
solved as materialized (
    select
        inputs,
        exact_variance(inputs.points) as between_variance,
        pool_quantiles(inputs.shapes, inputs.shape_levels, {{ reported }}) as piecewise,
        normal_mixture_quantiles(inputs.means, inputs.sds, {{ reported }}) as normal
    from (select distinct inputs from keyed) as cells
)

select
    * exclude (inputs, piecewise, normal, lower_end, upper_end, line),
    case
        -- Where the paper counted a run that lacks a quantile, it used a clipped normal.
        when is_normal_fallback
            then list_transform(
                [-{{ z95() }}, -0.6744897501960817, 0, 0.6744897501960817, {{ z95() }}],
                lambda z: least(
                    greatest(mean_point + z * sqrt(between_variance + within_variance), lower_end),
                    upper_end
                )
            )
        else coalesce(piecewise, list_transform(normal, lambda y: {{ from_real_line('y') }}))
    end as quantiles
from keyed
inner join solved using (inputs)
