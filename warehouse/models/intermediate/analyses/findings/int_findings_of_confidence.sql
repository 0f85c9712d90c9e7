-- The most overconfident respondent on each kind of question, or else the one who comes nearest.
-- How often intervals held the truth is told even where it cannot be tested.
with judged as (
    select
        tested.*,
        {{ kind_of('outcome') }} as kind,
        if(kind = 'event', 'change of share', 'share') as unit,
        models.model_name,
        adjusted.p_holm,
        coalesce(adjusted.is_clear and tested.excess > 0, false) as is_overconfident
    from {{ ref('int_confidence_tested') }} as tested
    left join {{ ref('int_tests_adjusted') }} as adjusted using (test_id)
    inner join {{ ref('stg_registry__models') }} as models using (model_id)
    where tested.is_ranked_here and (p_holm is not null or tested.stated_coverage is not null)
    qualify p_holm is not null or count(p_holm) over (partition by kind) = 0
),

worst as (
    select
        *,
        count(*) over worst_first as n_models,
        [{{ detail("'promised'", value='stated_coverage') }}] || list(
            {{ detail("'judged'", 'model_name', stem='estimate', is_clear='is_overconfident') }}
        ) over worst_first as details,
        count(distinct stated_coverage) over (partition by kind) > 1 as do_promises_differ
    from judged
    window
        worst_first as (
            partition by kind order by not is_overconfident, {{ denoised('-excess') }}, model_id
            rows between unbounded preceding and unbounded following
        )
    qualify row_number() over worst_first = 1
)

select
    'overconfidence' as finding_kind,
    'calibration' as page,
    if(is_overconfident or kind = 'number', 'confidence', null) as topic,
    row_number() over (order by is_overconfident desc, kind desc) as place,
    is_overconfident as is_clear,
    kind,
    model_id,
    model_name as subject_name,
    unit,
    estimate,
    estimate_low,
    estimate_high,
    p_holm,
    details,
    arm,
    arms.round,
    n_models,
    n_questions,
    if(do_promises_differ, 'Not all of the intervals promise the same chance.', null) as remark
from worst
inner join {{ ref('int_arms_listed') }} as arms using (arm)
