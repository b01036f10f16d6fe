"""Video input and output: decoding with real timestamps, and encoding for browser playback."""
