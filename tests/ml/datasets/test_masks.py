import numpy as np
import pytest

from ml.datasets.errors import ResearchInputError
from ml.datasets.masks import extract_chroma_key_masks
from tests.support.silhouettes import render_silhouettes, render_studio_frame


def test_extract_chroma_key_masks_excludes_the_shadow_and_the_wall():
    rng = np.random.default_rng(0)
    silhouettes = list(render_silhouettes(fps=4))
    footage = [render_studio_frame(silhouette, rng) for silhouette in silhouettes]
    mask = dict(extract_chroma_key_masks(lambda: enumerate(footage)))[8]
    expected = silhouettes[8] > 0
    assert (mask & expected).sum() / (mask | expected).sum() > 0.95


def test_extract_chroma_key_masks_rejects_footage_without_a_colored_screen():
    footage = [np.dstack([silhouette] * 3) for silhouette in render_silhouettes(fps=4)]
    with pytest.raises(ResearchInputError, match="not a colored screen"):
        next(extract_chroma_key_masks(lambda: enumerate(footage)))
