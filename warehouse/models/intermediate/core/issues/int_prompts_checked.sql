with asked as (
    select distinct
        arm,
        model_id,
        quantity_id,
        is_text,
        prompt_hash
    from {{ ref('int_attempts_parsed') }}
    -- An imported prompt has its persona's traits filled in.
    where is_answered and prompt_hash is not null and (persona_id is null or origin = 'elicit')
),

unclarified as (
    select asked.*
    from asked
    inner join {{ ref('stg_registry__arms') }} as arms using (arm)
    semi join asked as baseline
        on arms.baseline_arm = baseline.arm and asked.prompt_hash = baseline.prompt_hash
    where arms.has_clarification and arms.base_arm = arms.arm
),

-- Models that reply in text are asked for that, and so have a wording of their own.
wordings as (
    select
        arm,
        quantity_id,
        is_text,
        count(*) as n_models
    from asked
    anti join unclarified using (arm, model_id, quantity_id)
    group by arm, quantity_id, is_text, prompt_hash
)

select
    'missing_clarification' as issue,
    arm,
    model_id,
    quantity_id,
    'The model was sent the prompt of the baseline arm, without the clarification.' as detail
from unclarified
union all by name
select
    'several_wordings' as issue,
    arm,
    quantity_id,
    format(
        'It was asked in {} wordings, which went to {} models.',
        count(*),
        string_agg(n_models, ' and ' order by n_models desc)
    ) as detail
from wordings
group by arm, quantity_id, is_text
having count(*) > 1
