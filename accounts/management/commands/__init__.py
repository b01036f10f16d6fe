"""Operator commands, run with `gait-portal manage`."""
