"""Both papers' architectures. Each takes three equal channels from 0 to 1 and returns logits."""
