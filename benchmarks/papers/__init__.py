"""One module for each paper that `benchmarks.replication` repeats."""
