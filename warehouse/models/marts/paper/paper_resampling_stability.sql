-- How much a model's headline summaries move when each cell's runs are drawn again.
with cells as (
    select
        model_id,
        quantity_id,
        has_paper_conventions,
        list(working_point order by run_index) as points,
        list(knots order by run_index) as knots,
        list(levels order by run_index) as levels,
        row_number() over (order by model_id, quantity_id) as place
    from {{ ref('int_paper_runs_read') }}
    where
        is_chosen and arm = {{ paper_arm() }} and knots is not null
        and quantity_id in {{ quantities_of_sets('is_headline') }}
    group by model_id, quantity_id, has_paper_conventions
),

-- One call, because the paper draws for all cells from one random stream.
stream as materialized (
    select
        resample_pools(
            list(points order by place),
            list(knots order by place),
            list(levels order by place),
            200,
            {{ var('resampling_seed') }}
        ) as results
    from cells
),

drawn as (
    select
        unnest(results) as result,
        generate_subscripts(results, 1) as place
    from stream
),

resampled as (
    select
        cells.model_id,
        cells.quantity_id,
        -- The paper breaks ties in these ranks by display name.
        if(cells.has_paper_conventions, dense_rank() over (order by models.model_name), 0)
            as tie_breaker,
        cells.has_paper_conventions,
        scaled.yardstick,
        drawn.result.centers,
        drawn.result.widths
    from drawn
    inner join cells using (place)
    inner join {{ ref('int_quantities_scaled') }} as scaled using (quantity_id)
    inner join {{ ref('stg_registry__models') }} as models using (model_id)
),

errors as (
    select
        model_id,
        median({{ without_noise('list_stddev_samp(centers)') }}) as median_center_se,
        median(list_stddev_samp(widths) / nullif(list_avg(widths), 0))
            as median_relative_width_se
    from resampled
    group by model_id
),

ranked as (
    select
        model_id,
        resample,
        {{ average_rank('width, tie_breaker', 'quantity_id, resample') }} as width_rank
    from (
        select
            model_id,
            quantity_id,
            tie_breaker,
            {{ rounded_key('unnest(widths)') }} as width,
            generate_subscripts(widths, 1) as resample
        from resampled
    )
),

averaged as (
    select
        model_id,
        avg(width_rank) as width_rank
    from ranked
    group by model_id, resample
)

select
    model_id,
    models.model_name,
    errors.median_center_se,
    errors.median_relative_width_se,
    {{ exact_mean('averaged.width_rank', 'averaged.width_rank') }} as resampled_width_rank,
    quantile_cont(averaged.width_rank, 0.05) as width_rank_p05,
    quantile_cont(averaged.width_rank, 0.95) as width_rank_p95
from errors
inner join averaged using (model_id)
inner join {{ ref('stg_registry__models') }} as models using (model_id)
group by all
