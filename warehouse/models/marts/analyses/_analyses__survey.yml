models:
  - name: survey_gaps
    description: >-
      One row per arm, model, benchmark and question that both answered as personas, giving how the
      model's answers differ from the people's.
    config:
      meta:
        export:
          file: survey-gaps
          title: How each model's answers differ from the people's
          note: >-
            The gap is the model's mean less the people's, with a 95% interval over personas. For
            ordered options, the mean is the place, from 0 for the first to 1 for the last. For
            unordered ones, it is the share of the option whose gap is clearest. Variety is how far
            apart two answers are on average. The distance is between the two whole distributions,
            and the chance distance is what two samples of these people would have. Where most of
            the personas are in both samples, only those are compared.
          foremost: [p_value]
          foremost_are: the rows with the smallest p-values
          order_by: [quantity_order, arm, benchmark_id, model_order]
          columns:
            - {header: quantity_id, cell: "{quantity_id}", missing: ""}
            - {header: arm, cell: "{arm}", missing: ""}
            - {header: model_id, cell: "{model_id}", missing: ""}
            - {header: benchmark_id, cell: "{benchmark_id}", missing: ""}
            - {header: benchmark_arm, cell: "{benchmark_arm}", missing: "", is_csv_only: true}
            - {header: option, cell: "{option}", missing: "", only_if_known: true}
            - {header: n_personas, cell: "{n_personas}", missing: ""}
            - {header: n_people, cell: "{n_people}", missing: "", is_csv_only: true}
            - {header: mean, cell: "{mean}", missing: ""}
            - {header: benchmark_mean, cell: "{benchmark_mean}", missing: "", label: People's mean}
            - {header: gap, cell: "{gap}", missing: ""}
            - {header: gap_low, cell: "{gap_low}", missing: "", label: "Gap, low"}
            - {header: gap_high, cell: "{gap_high}", missing: "", label: "Gap, high"}
            - {header: p_value, cell: "{p_value}", missing: "", is_csv_only: true}
            - {header: p_holm, cell: "{p_holm}", missing: "", label: Adjusted p}
            - {header: sd, cell: "{sd}", missing: "", is_csv_only: true}
            - {header: benchmark_sd, cell: "{benchmark_sd}", missing: "", is_csv_only: true}
            - {header: variety, cell: "{variety}", missing: ""}
            - {header: benchmark_variety, cell: "{benchmark_variety}", missing: "", label: People's variety}
            - {header: variety_p_holm, cell: "{variety_p_holm}", missing: "", label: Adjusted p of variety}
            - {header: distance, cell: "{distance}", missing: ""}
            - {header: chance_distance, cell: "{chance_distance}", missing: ""}
            - {header: correlation, cell: "{correlation}", missing: "", only_if_known: true, is_csv_only: true}
            - {header: equal_pick_share, cell: "{equal_pick_share}", missing: "", only_if_known: true, is_csv_only: true}
            - {header: unit, cell: "{unit}", missing: ""}
            - {header: unit_name, cell: "{unit_name}", missing: "", label: Own unit, only_if_known: true}
    columns:
      - name: benchmark_arm
        description: >-
          The arm of the people's answers: the model's own if they answered in it, and else the
          nearest that is at the reference wherever it differs.
      - name: option
        description: For unordered options, the one whose gap in share is clearest; else null.
      - name: is_paired
        description: Whether each persona is compared with the person of the same id.
      - name: mean
        description: >-
          The model's mean answer: a number, an event's chance, the place among ordered options from
          0 to 1, or the option's share.
        config: {meta: {unit: by row}}
      - name: benchmark_mean
        description: The same for the people.
        config: {meta: {unit: by row}}
      - name: gap
        description: >-
          The model's mean less the people's. An unordered option's interval and p-value allow for
          its being picked from several.
        config: {meta: {unit: by row}}
      - name: p_value
        description: The two-sided p-value of no gap, not adjusted; null like the interval.
      - name: sd
        description: The standard deviation of the model's answers; null for unordered options.
        config: {meta: {unit: by row}}
      - name: benchmark_sd
        description: The same for the people.
        config: {meta: {unit: by row}}
      - name: variety
        description: >-
          The mean distance between two of the model's answers. For unordered picks, that is the
          chance that they differ. Null where one side gave picks and the other chances.
        config: {meta: {unit: by row}}
      - name: benchmark_variety
        description: The same for the people.
        config: {meta: {unit: by row}}
      - name: variety_gap
        description: The model's variety less the people's.
        config: {meta: {unit: by row}}
      - name: variety_gap_low
        description: The lower end of its 95% interval; null like its p-value.
        config: {meta: {unit: by row}}
      - name: variety_gap_high
        description: The upper end of that interval.
        config: {meta: {unit: by row}}
      - name: variety_p_value
        description: >-
          The two-sided p-value of equal variety, not adjusted; null if no answers differ, or under
          five personas.
        config: {meta: {unit: p-value}}
      - name: variety_p_holm
        description: That p-value after Holm's adjustment over the whole study.
        config: {meta: {unit: p-value}}
      - name: is_variety_clear
        description: Whether the adjusted p-value of variety is under 0.05.
      - name: distance
        description: >-
          For numbers, the area between the two cumulative distributions. For events and options,
          half the sum of the gaps in their shares.
        config: {meta: {unit: by row}}
      - name: chance_distance
        description: >-
          The mean distance between two samples of these sizes from the people's own answers, by a
          normal approximation.
        config: {meta: {unit: by row}}
      - name: correlation
        description: >-
          Pearson's, between a persona's answer and the person's. Null unless they are paired and
          both vary, and for unordered options.
        config: {meta: {unit: score}}
      - name: equal_pick_share
        description: >-
          The share of personas that picked what the person did; null unless they are paired and
          both gave picks.
        config: {meta: {unit: share}}
      - name: unit
        description: What the row is measured in, which is the question's own unit or a share.

  - name: trait_means
    description: >-
      One row per cell, option and value of a trait, giving the mean answer of the personas that
      have it. It shows what goes with a trait, and not what the trait causes.
    config:
      meta:
        export:
          file: trait-means
          title: The mean answer for each value of a trait
          note: >-
            A trait that is a number is cut into thirds, and one with over 20 other values is left
            out. The low and high ends are of 95% intervals over personas. These are associations,
            since personas that differ in one trait tend to differ in others.
          order_by: [quantity_order, option, trait, arm, model_order, value_order]
          columns:
            - {header: quantity_id, cell: "{quantity_id}", missing: ""}
            - {header: option, cell: "{option}", missing: "", only_if_known: true}
            - {header: trait, cell: "{trait}", missing: ""}
            - {header: trait_value, cell: "{trait_value}", missing: "", label: Value}
            - {header: arm, cell: "{arm}", missing: ""}
            - {header: model_id, cell: "{model_id}", missing: ""}
            - {header: n_personas, cell: "{n_personas}", missing: ""}
            - {header: mean, cell: "{mean}", missing: ""}
            - {header: mean_low, cell: "{mean_low}", missing: "", label: "Mean, low"}
            - {header: mean_high, cell: "{mean_high}", missing: "", label: "Mean, high"}
            - {header: unit, cell: "{unit}", missing: ""}
            - {header: unit_name, cell: "{unit_name}", missing: "", label: Own unit, only_if_known: true}
    columns:
      - name: option
        description: For unordered options, the one whose share is given; else null.
      - name: mean
        description: >-
          The mean answer: a number, an event's chance, the place among ordered options from 0 to 1,
          or the option's share.
        config: {meta: {unit: by row}}
      - name: mean_low
        description: The lower end of its 95% interval; null for under five personas.
        config: {meta: {unit: by row}}
      - name: mean_high
        description: The upper end of that interval.
        config: {meta: {unit: by row}}
      - name: unit
        description: What the row is measured in, which is the question's own unit or a share.

  - name: trait_gaps
    description: >-
      One row per arm, model, benchmark, question, option and value of a trait but its first, giving
      whether the trait goes with the model's answers as it does with the people's.
    config:
      meta:
        export:
          file: trait-gaps
          title: Whether traits go with each model's answers as they do with the people's
          note: >-
            A difference is the mean answer at one value of a trait, less that at its lowest or its
            commonest. The gap is the model's difference less the people's, with a 95% interval over
            personas. These are associations, not effects of the trait.
          foremost: [p_value]
          foremost_are: the rows with the smallest p-values
          order_by: [quantity_order, option, trait, arm, benchmark_id, model_order, value_order]
          columns:
            - {header: quantity_id, cell: "{quantity_id}", missing: ""}
            - {header: option, cell: "{option}", missing: "", only_if_known: true}
            - {header: trait, cell: "{trait}", missing: ""}
            - {header: trait_value, cell: "{trait_value}", missing: "", label: Value}
            - {header: reference_value, cell: "{reference_value}", missing: "", label: Against}
            - {header: arm, cell: "{arm}", missing: ""}
            - {header: model_id, cell: "{model_id}", missing: ""}
            - {header: benchmark_id, cell: "{benchmark_id}", missing: ""}
            - {header: n_personas, cell: "{n_personas}", missing: ""}
            - {header: n_people, cell: "{n_people}", missing: "", is_csv_only: true}
            - {header: difference, cell: "{difference}", missing: ""}
            - {header: benchmark_difference, cell: "{benchmark_difference}", missing: "", label: People's difference}
            - {header: gap, cell: "{gap}", missing: ""}
            - {header: gap_low, cell: "{gap_low}", missing: "", label: "Gap, low"}
            - {header: gap_high, cell: "{gap_high}", missing: "", label: "Gap, high"}
            - {header: p_value, cell: "{p_value}", missing: "", is_csv_only: true}
            - {header: p_holm, cell: "{p_holm}", missing: "", label: Adjusted p}
            - {header: unit, cell: "{unit}", missing: ""}
            - {header: unit_name, cell: "{unit_name}", missing: "", label: Own unit, only_if_known: true}
    columns:
      - name: option
        description: For unordered options, the one whose share is compared; else null.
      - name: reference_value
        description: The trait's first value, which is its lowest or else its commonest.
      - name: difference
        description: The model's mean answer at this value, less that at the first.
        config: {meta: {unit: by row}}
      - name: benchmark_difference
        description: The same for the people.
        config: {meta: {unit: by row}}
      - name: gap
        description: The model's difference less the people's.
        config: {meta: {unit: by row}}
      - name: p_value
        description: The two-sided p-value of no gap, not adjusted; null like the interval.
      - name: unit
        description: What the row is measured in, which is the question's own unit or a share.
