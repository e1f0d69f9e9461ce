"""A study's results as records, tables and figures, for the command line and for notebooks alike."""
