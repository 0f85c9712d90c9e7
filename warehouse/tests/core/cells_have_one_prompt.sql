-- A prompt that was imported with a persona is that persona's own.
select
    arm,
    model_id,
    quantity_id
from {{ ref('int_attempts_parsed') }}
where is_answered
group by arm, model_id, quantity_id
having
    count(distinct prompt_hash) filter (where persona_id is null or origin = 'elicit') > 1
    or count(persona_id) between 1 and count(*) - 1
