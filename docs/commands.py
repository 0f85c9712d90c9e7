"""Print the command reference: `python docs/commands.py > docs/commands.md`."""

import re

import click

from beliefs.cli import main

INTRODUCTION = """# Commands

This page is generated from the commands, by `make docs`.

Each takes `--help`. All but `verify` take `--study DIR`, the study's folder, which is `.` unless
given (`demo` for the demo).

The exit status is 0 on success, 1 on an error and 2 on a mistake in the command line. For tab
completion in bash, run `eval "$(_BELIEFS_COMPLETE=bash_source beliefs)"`; zsh and fish work alike.
"""


def reference() -> str:
    root = click.Context(main, info_name="beliefs", terminal_width=96)
    sections = [INTRODUCTION]
    for name, command in sorted(main.commands.items()):
        text = command.get_help(click.Context(command, parent=root, info_name=name))
        text = re.sub(r"(?m)^  (--study DIR|--help) .*\n?", "", text)
        text = text.removesuffix("\n").removesuffix("\n\nOptions:")
        sections.append(f"## beliefs {name}\n\n```text\n{text}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    click.echo(reference(), nl=False)
