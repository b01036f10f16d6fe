"""Alignment of energy images."""

from ml.energy_images.alignment import align_energy_image
from tests.support.input_limits import assert_peak_allocation_below, draw_stripe


def test_align_energy_image_tall_figure_allocates_no_square_of_its_height():
    tall_figure = draw_stripe(600, 6000)
    with assert_peak_allocation_below(40):
        image = align_energy_image(tall_figure)
    assert abs(image - align_energy_image(draw_stripe(60, 600))).max() < 0.05
