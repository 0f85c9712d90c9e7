{% set means = ['mean_y', 'reference_y', 'difference', 'squared_shift', 'movement'] %}
{% set variances = ['run_variance', 'reference_variance', 'noise', 'reference_noise'] %}

select *
from ({{ by_family(ref('int_cells_paired'), 'factor, level, outcome', means, variances) }})
inner join {{ outcomes() }} using (outcome)
