"""Train and test the two papers' architectures on a researcher's data."""
