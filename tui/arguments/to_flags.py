"""The engine's messages name settings. On the command line and in the app, those are typed as options."""

import re

_SETTING = re.compile(r"`(\w+)(?:=([^`]+))?`")
_OWN_OPTIONS = {
    *("theta", "at", "workers", "scheduler", "again"),
    *("sheet", "encoding", "delimiter", "decimal", "skip_rows", "skip_footer", "drop_missing", "outcome"),
    *("names", "features", "leave_out", "factors", "numbers", "trials_column", "squares", "interactions"),
}
_SWITCHES = {"header": {"true": "--header", "false": "--no-header"}, "totals": {"true": "--totals", "false": "--means"}}


def with_flags(message: str) -> str:
    """`skip_rows` becomes --skip-rows, and `noise=1` becomes --set noise=1."""
    return _SETTING.sub(_as_typed, message)


def _as_typed(setting: re.Match[str]) -> str:
    name, value = setting.groups()
    if name in _OWN_OPTIONS:
        return f"--{name.replace('_', '-')} {value or ''}".strip()
    if value in _SWITCHES.get(name, ()):
        return _SWITCHES[name][value]
    if name == "algorithm" and value:
        return f"-a {value}"
    if name in ("noise", "misfit") and value:
        return f"--set {name}={value}"
    return setting[0]
