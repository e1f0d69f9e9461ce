"""Brings a stored lesson up to the present format. A file that names no format has format 1."""

from typing import Any

from ...common.errors import BanditscopeError
from ...inputs.scenario import bundled_names, check_format

LESSON_FORMAT = 2
NEW_IN_2 = ("point", "lecture", "heading", "show", "columns", "light", "c_star", "choices", "vary", "plots")


def up_to_date(document: dict[str, Any]) -> dict[str, Any]:
    if check_format(document, LESSON_FORMAT).get("format", 1) == LESSON_FORMAT:
        return document
    _refuse_new_keys(document)
    steps = document.get("steps")
    if isinstance(steps, list):
        document = {**document, "steps": [_step_from_1(step) if isinstance(step, dict) else step for step in steps]}
    return {**document, "format": LESSON_FORMAT}


def _step_from_1(step: dict[str, Any]) -> dict[str, Any]:
    _refuse_new_keys(step)
    step = dict(step)
    if isinstance(step.get("say"), str):  # blank lines and indents meant nothing
        step["say"] = " ".join(step["say"].split())
    if step.get("scenario") in bundled_names():  # they all had this seed, and the lesson's words are about that run
        step.setdefault("seed", 1)
    return step


def _refuse_new_keys(table: dict[str, Any]) -> None:
    if key := next((key for key in NEW_IN_2 if key in table), None):
        raise BanditscopeError(f"The key {key} needs the line format = {LESSON_FORMAT} at the top of the file.")
