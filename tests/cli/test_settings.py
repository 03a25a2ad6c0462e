"""The options that stand for `Settings`."""

import click
import pytest
from click.testing import CliRunner

from aboutness.cli.settings import settings_options
from aboutness.mappings.settings import Settings

CHOSEN = Settings("title", ("text",), "desk", "tags", "de,en", language_field="locale")


@pytest.mark.parametrize("name", ["title_field", "label_field", "learn_from", "language", "language_field"])
def test_none_takes_a_setting_back_to_its_default(name):
    command = click.command()(settings_options(lambda settings: CHOSEN.changed(**settings)))
    arguments = [f"--{name.replace('_', '-')}", "none"]
    result = CliRunner().invoke(command, arguments, catch_exceptions=False, standalone_mode=False)
    assert result.return_value == CHOSEN.changed(**{name: getattr(Settings, name)}) != CHOSEN
