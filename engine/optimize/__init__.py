"""The two convex programmes, each returned with a certificate that can be recomputed from the answer."""

from .allocation import Allocation, optimal_allocation
from .conditioning import true_gaps
from .design import Design, optimal_design

__all__ = ["Allocation", "Design", "optimal_allocation", "optimal_design", "true_gaps"]
