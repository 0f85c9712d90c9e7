with cited as materialized (
    select
        model_id,
        quantity_id,
        run_index,
        parse_citations(response_text) as works
    from {{ ref('runs') }}
    where arm = {{ lead_arm() }} and is_usable
)

select
    model_id,
    quantity_id,
    run_index,
    generate_subscripts(works, 1) as citation_index,
    unnest(works).citation as citation,
    unnest(works).first_author as first_author,
    unnest(works).year as year
from cited
