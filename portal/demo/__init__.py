"""The synthetic demo clinic. Its videos are rendered, and then analyzed like any other upload."""
