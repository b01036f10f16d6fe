"""Gait measures with 95% intervals, their reference ranges, and the findings that they support.

A `method_error` is the half-width that the measurement method adds to a 95% interval.
"""
