"""Ask models for the answers that a study lacks: plan, call, classify, spool."""
