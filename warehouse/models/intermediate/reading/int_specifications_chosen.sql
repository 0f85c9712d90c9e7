{% set reading = var('reading', env_var('BELIEFS_READING', '')) %}
{% if reading not in ['', 'published', 'corrected'] %}
    {{ exceptions.raise_compiler_error('The reading should be published or corrected.') }}
{% endif %}

select
    specifications.*,
    specifications.spec_id = coalesce(nullif({{ literal(reading) }}, ''), settings.reading)
        as is_chosen
from {{ ref('specifications') }} as specifications
cross join {{ ref('settings') }} as settings
