"""Arms from a spreadsheet: cells → layout → each column's role → the model's columns → a fit. See `table.py`."""
