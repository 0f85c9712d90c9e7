models:
  - name: int_personas_answered
    description: One row per usable answer of a persona, and one more for each of its options.
  - name: int_samples_paired
    description: >-
      One row per model's cell, benchmark, option and persona, with the model's answer and the
      person's. One of them is null where the two samples are of other personas.
  - name: int_traits_cut
    description: One row per persona that has answered and trait, with the group that it is in.
  - name: int_gaps_tested
    description: One row per model's cell, benchmark and aspect, which is the level or the variety.
  - name: int_traits_tested
    description: >-
      One row per model's cell, benchmark, option and value of a trait, with how far the model's
      difference from the trait's first value exceeds the people's.
  - name: int_distances_measured
    description: One row per model's cell and benchmark, with the distance between the two samples.
