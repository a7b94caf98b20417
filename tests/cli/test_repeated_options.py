import click
import pytest

from seedsort.cli import seedsort


@pytest.mark.parametrize("name", seedsort.commands)
def test_no_option_lets_its_last_value_win(run, name):
    for option in seedsort.commands[name].params:
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            message = run(name, option.opts[0], "1", option.opts[-1], "2", status=2).stderr
            assert f"{option.opts[-1]} is given 2 times" in message


@pytest.mark.parametrize("words", ["-oa.json --output=b.json", "--no-quotes --quotes"])
def test_other_spellings_count_too(run, example, words):
    assert "Give it once" in run("report", example, *words.split(), status=2).stderr


def test_flags_and_repeatable_options_may_repeat(run, example):
    words = "--quiet", "--quiet", "--new-category", "--predicted", "--new-category", "b", "--predicted", "label"
    assert "refund" in run("report", example, *words).stdout


def test_other_mistakes_keep_their_own_message(run):
    assert "Did you mean" in run("report", "--perod", "week", status=2).stderr
