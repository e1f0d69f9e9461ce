"""Everything a person sees: the command line, the app and their text."""
