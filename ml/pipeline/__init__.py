"""The stages that `ml.analysis` runs, their result, and its serialization."""
