"""Gait type inference: features, networks, ensemble, out-of-distribution detection and storage.

Inference does not import TensorFlow, which takes seconds to load. Only `architectures` and
`export` do, for training, attribution maps and graph export.
"""
