-- If 5% of a model's truths fall below its 1% quantile, report that one as its 5% quantile. The
-- levels for each tenth of its questions are learned from the other nine tenths alone.
with questions as (
    select
        *,
        row_number() over (partition by model_id order by quantity_id) % 10 as fold
    from {{ ref('int_forecasts_scored') }}
    where arm = {{ lead_arm() }} and run_index is null
    qualify count(*) over (partition by model_id) >= 10
),

folds as (
    select distinct
        model_id,
        fold
    from questions
),

learned as (
    select
        folds.model_id,
        folds.fold,
        list(questions.pit order by questions.pit) as pits
    from folds
    inner join questions on folds.model_id = questions.model_id and folds.fold != questions.fold
    group by folds.model_id, folds.fold
),

held_out as materialized (
    select
        questions.*,
        pool_quantiles(questions.cell_knots, questions.cell_levels, list_transform(
            -- quantile_cont(), which would take only constant levels.
            list_transform(questions.levels, lambda level: 1 + (len(pits) - 1) * level / 1e6),
            lambda at_: pits[floor(at_)::bigint]
            + (pits[ceil(at_)::bigint] - pits[floor(at_)::bigint]) * (at_ - floor(at_))
        )) as adjusted
    from questions
    inner join learned using (model_id, fold)
)

select
    model_id,
    count(*) as n_questions,
    avg(is_covered_50::integer) as coverage_50,
    avg({{ covers('adjusted', central(50)) }}::integer) as recalibrated_coverage_50,
    avg(is_covered_90::integer) as coverage_90,
    avg({{ covers('adjusted', central(90)) }}::integer) as recalibrated_coverage_90,
    avg(held_out.wis) as wis,
    avg(2 * {{ pinball_loss('adjusted') }}) as recalibrated_wis
from held_out
group by model_id
