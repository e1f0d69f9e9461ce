"""The one table of keys. The bindings, the help and the bottom line are all made from it."""

from typing import NamedTuple


class Key(NamedTuple):
    """One key of the main screen."""

    keys: str  # as Textual names them
    shown: str
    action: str
    meaning: str
    hint: str = ""  # on the bottom line, in this order, as far as it has room


KEYS = (
    Key("right,pagedown", "→", "move('next_batch')", "Finish this batch, or play the next (also PageDown)", "batch"),
    Key("left,pageup", "←", "move('previous_batch')", "Go back a batch (also PageUp)"),
    Key("down", "↓", "move('next_step')", "Take one step of the listing", "step"),
    Key("up", "↑", "move('previous_step')", "Go back a step"),
    Key("home", "Home", "move('start')", "Go to the start"),
    Key("end", "End", "move('end')", "Go to the end"),
    Key("space", "space", "play", "Play or pause", "play"),
    Key("plus,equals_sign", "+", "speed(1)", "Play faster"),
    Key("minus", "-", "speed(-1)", "Play slower"),
    Key("enter", "enter", "lesson", "Start the first lesson, or go on with a paused one", "lesson"),
    Key("L", "L", "pick_lesson", "Choose a lesson"),
    Key("p", "p", "other_paper", "Switch between the two papers' demos", "other paper"),
    Key("e", "e", "explain", "Explain a number; a click on it does too", "explain"),
    Key("b", "b", "why", "Show why the last plan is what it is, in the large place", "why"),
    Key("w", "w", "what_if", "What if: change a value, and redo the run with the same seed", "what if"),
    Key("a", "a", "pick_algorithm", "Pick an algorithm; 1 to 9 switch among those on the plot", "algorithm"),
    Key("o", "o", "open_scenario", "Open a scenario or a file", "open"),
    Key("c", "c", "compare", "Compare the algorithms over many seeds", "compare"),
    Key("v", "v", "side_by_side", "Step two algorithms side by side, to the same round", "side by side"),
    Key("n", "n", "new_seed", "Run again with the next seed", "seed"),
    Key("m", "m", "play_yourself", "Play it yourself, by hand, against E⁴"),
    Key("g", "g", "geometry", "Swap the regret plot and the geometry", "geometry"),
    Key("t", "t", "switch('show_truth')", "Hide or reveal what only the simulator knows", "truth"),
    Key("l", "l", "switch('log_time')", "Plot regret against log time"),
    Key("z", "z", "zoom(True)", "Fill the screen with one panel, then the next", "zoom"),
    Key("escape", "esc", "zoom(False)", "Show all panels again, pause a lesson, or leave a dialog"),
    Key("j", "j", "scroll_arms(1)", "Scroll the arms down"),
    Key("k", "k", "scroll_arms(-1)", "Scroll the arms up"),
    Key("d", "d", "restyle('palette')", "Dark or light colours"),
    Key("A", "A", "restyle('ascii')", "ASCII only, for a poor terminal"),
    Key("s", "s", "save", "Save the scenario as it now stands"),
    Key("y", "y", "copy_command", "Copy the command that opens this very frame"),
    Key("S", "S", "picture", "Save the screen as an SVG"),
    Key("r", "r", "reload", "Reload your algorithm's file"),
    Key("x", "x", "stop", "Stop computing, and keep the steps so far"),
    Key("question_mark,f1", "?", "help", "Show this help", "help"),
    Key("q", "q", "quit", "Quit", "quit"),
)

_SHARED = ("move", "play", "speed", "explain", "zoom", "scroll_arms", "restyle", "picture", "help", "quit")
EXPERIMENT_KEYS = (
    Key("enter", "enter", "record", "Record the next batch: type its results, or name their file", "record"),
    Key("s", "s", "run_sheet", "Save the next batch as a run sheet, in random order", "run sheet"),
    Key("u", "u", "undo", "Take back the last record; its results stay in the file", "undo"),
    Key("U", "U", "redo", "Put back the record that was last undone"),
    Key("r", "r", "reload", "Read the file again, if another program has changed it"),
    *(key for key in KEYS if key.action.partition("(")[0] in _SHARED),
)
