"""One file a command. None of them imports Textual until it opens the app."""
