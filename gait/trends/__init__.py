"""A patient's measures over time, and change detection on them."""
