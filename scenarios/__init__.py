"""Data: the papers' instances, lessons, published figures and data sets."""
