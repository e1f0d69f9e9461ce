"""The command that opens a scenario as it now stands."""

import os
import re
import shlex

from ...engine.common.value_syntax import value_text
from ...engine.inputs.algorithm_choice import Choice
from ...engine.inputs.scenario import UNSET, Scenario


def quoted(word: str) -> str:
    return quoted_for_powershell(word) if os.name == "nt" else shlex.quote(word)


def quoted_for_powershell(word: str) -> str:
    """Double quotes serve cmd.exe too, but PowerShell would act on some characters inside them."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    if re.search('[$`"“”„]', word):
        return "'" + re.sub("(['‘’‚‛])", r"\1\1", word) + "'"
    return f'"{word}"'


def scenario_words(scenario: Scenario) -> list[str]:
    """The start of a command, quoted: the scenario with its instance and its horizon."""
    loaded, words = scenario.loaded or scenario, ["banditscope", scenario.origin]
    for key in {**loaded.fields, **scenario.fields}:
        if scenario.fields.get(key) != loaded.fields.get(key):
            words += ["--set", f"{key}={value_text(scenario.fields.get(key, UNSET))}"]
    if scenario.horizon != loaded.horizon:
        words += ["--horizon", str(scenario.horizon)]
    return list(map(quoted, words))


def command_for(scenario: Scenario, slot: int, frame: int | None = None) -> str:
    """The algorithm on screen comes first, as that is the one the app opens on."""
    words = ["--seed", str(scenario.seed)]
    if slot or scenario.algorithms != (scenario.loaded or scenario).algorithms:
        for choice in scenario.algorithms_led_by(slot):
            words += ["-a", _changes(choice, scenario.listed(choice.name)).text()]
    if frame is not None:
        words += ["--at", str(frame)]
    return " ".join([*scenario_words(scenario), *map(quoted, words)])


def _changes(choice: Choice, listed: Choice) -> Choice:
    """What must be typed to get `choice`, given that -a starts from `listed`."""
    wanted = dict.fromkeys(listed.parameters, UNSET) | dict(choice.parameters)
    typed = {key: value for key, value in wanted.items() if listed.parameters.get(key) != value}
    return Choice(choice.name, typed, "" if choice.label == listed.label else choice.label or UNSET)
