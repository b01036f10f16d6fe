"""`gait-portal validate`: accuracy on real data. It takes minutes, so it is not a test suite."""
