{{ disagreement_where("set_id = 'simulation'") }}
