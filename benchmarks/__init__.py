"""Times each feature in CPU seconds, beside a reference measured in the same run: `python -m benchmarks`."""
