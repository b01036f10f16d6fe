"""Gait segmentation: from a pose track to walking passes, gait events, steps and gait cycles.

Unless a name says otherwise, lengths are in statures: fractions of the person's standing height.
"Initial contact" and "heel strike" name the same event, whichever part of the foot lands first.
"""
