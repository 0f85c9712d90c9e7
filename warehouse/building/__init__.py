"""Runs dbt on a study, and remembers what each table was built from."""
