import re
import shlex

import pytest

COMMANDS = ["ask", "decide", "eval", "models", "pull", "verify", "probe", "config"]
COMMANDS += ["review", "hook", "log"]


def test_version(sayso):
    assert re.fullmatch(r"sayso \d+\.\d+\.\d+\n", sayso("--version").out)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(sayso, command):
    assert f"\n  {command} " in sayso("--help").out
    done = sayso(command, "--help")
    assert done.status == 0
    assert f"Usage: sayso {command} " in done.out and "--json" in done.out
    assert max(map(len, done.out.splitlines())) <= 80
    assert sayso("help", command) == sayso(command, "-h") == done


def test_the_example_in_the_help_works(sayso):
    example = re.search(r'\{"state".*\}\}\}\}', sayso("decide", "--help").out, re.DOTALL)[0]
    assert sayso("decide", stdin=example).answers["team"]["choice"] == "billing"


@pytest.mark.parametrize(
    "typed, message",
    [
        ("", "Usage: sayso COMMAND"),
        ("classify", '"classify" is not a command'),
        ("decide --choice a,b", 'does not take "--choice"'),
        ("decide a.json b.json", "Give one FILE"),
        ("decide no-such.json", "Cannot read no-such.json: No such file"),
        ("decide --lines .", "Is a directory"),
        ("decide --model", "--model needs a value"),
        ("decide --model deberta", "PROVIDER/MODEL"),
        ("decide --precision f16", "fast or exact"),
        ("decide --timeout 0", "milliseconds"),
        ("decide --timeout 5s", "milliseconds"),
        ("decide --threads 1.5", "whole number"),
        ("decide --threads many", "whole number"),
        ("decide --threads 99999", "from 1 to"),
        ("models local", "takes only flags"),
        ("pull local/a --model local/b", "not both"),
    ],
)
def test_usage_errors(sayso, typed, message):
    done = sayso(*shlex.split(typed))
    assert (done.status, done.out) == (2, "")
    assert message in done.err
