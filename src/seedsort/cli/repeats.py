"""Click keeps only the last value of an option that is given twice, and says nothing."""

from collections import Counter

import click


def refuse_repeated_options(context: click.Context, words: list[str]) -> None:
    """`context` must parse resiliently, so that other mistakes are left to the command's own parsing."""
    _, _, occurrences = context.command.make_parser(context).parse_args(list(words))
    for option, count in Counter(occurrences).items():
        if count > 1 and isinstance(option, click.Option) and _holds_one_value(option):
            names = " / ".join([*option.opts, *option.secondary_opts])
            advice = ', with commas between the names: "A, B"' if option.name == "categories" else ""
            raise click.UsageError(
                f"{names} is given {count} times, but takes one value. Give it once{advice}.", context
            )


def _holds_one_value(option: click.Option) -> bool:
    """A plain flag means the same however often it is given. One with an opposite, such as --no-quotes, may not."""
    return not option.multiple and (not option.is_flag or bool(option.secondary_opts))
