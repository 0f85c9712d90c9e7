{{ disagreement_where("set_id = 'simulation' and " ~ has_paper_quantities()) }}
