"""A real experiment: its file, the fit of its results, its verdict and its next plan. See `experiment.py`."""
