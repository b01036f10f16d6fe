"""The benchmarks behind docs/speed.md. Each section's module has a `run_benchmarks`."""
