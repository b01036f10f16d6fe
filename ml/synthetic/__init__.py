"""A rendered walker, for the demo and for tests with ground truth. Not evidence of accuracy."""
