"""Gait and skeleton energy images (GEI, SEI): averages over gait cycles, facing right.

An energy image is a float array of shape [row, column], with values from 0 to 1.
"""
