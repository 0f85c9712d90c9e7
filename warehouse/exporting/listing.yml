# The question that each exported mart answers. Marts that are not listed are a study's own.
# A study's first few of `leading` are put on top of the list.
leading: [survey_gaps, effects, question_effects, interactions, skill, skill_pairs, event_calibration, set_disagreements, set_overviews, facts]
questions:
  What do the models believe, and where do they disagree?:
    - arm_means
    - set_disagreements
    - set_overviews
    - review_ranges
    - literature_comparison
    - paper_quantity_disagreement
    - paper_quantity_disagreement_simulation
    - paper_model_overview_labor_tax
    - paper_model_overview_macro_trade
    - paper_model_overview_simulation
    - paper_review_ranges
  Did the way of asking, or the round, change the answers?:
    - effects
    - question_effects
    - interactions
    - variance_shares
    - arm_contrasts
    - paper_armington_clarify
    - paper_ies_clarify
    - paper_mechanism_ablation
    - paper_wording_comparison
    - paper_wording_implied_tau
  Do the models answer as the people do?:
    - survey_gaps
    - trait_means
    - trait_gaps
  Who is most accurate, and are the stated chances honest?:
    - skill
    - skill_pairs
    - event_calibration
    - coverage
    - calibration
    - recalibration
    - expert_weights
  Do a model's answers go with its lab or its leaderboard score?:
    - paper_model_summary
    - paper_score_correlations
    - paper_country_contrast
    - paper_posthoc_correlations
    - paper_sensitivity_correlations
  What do the answers imply for taxes?:
    - paper_top_rate
    - paper_top_rate_robustness
    - paper_convention_audit
    - paper_flat_tax
  Would other choices change the results?:
    - robustness
    - rank_intervals
    - paper_prefix_stability
    - paper_resampling_stability
    - paper_variance_decomposition
    - paper_pooling_robustness
    - paper_quantile_rule
    - paper_leave_one_organization_out
  Which figures can a manuscript cite, and do its claims hold?:
    - facts
    - claim_checks
  How were the answers got?:
    - harness_disclosure
    - paper_harness_disclosure
    - paper_support_bounds
    - paper_tool_use
