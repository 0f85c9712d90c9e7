repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy, imports and SQLFluff
        entry: make lint
        language: system
        pass_filenames: false
      - id: test
        name: pytest
        entry: make test
        language: system
        pass_filenames: false
        stages: [pre-push]
