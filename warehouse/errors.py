"""The one exception that users are meant to see."""

import click


class StudyError(click.ClickException):
    """Something that the user can put right. The message names the cause and the fix."""
