"""The scoring methods: pure functions of arrays that know nothing of the engine."""
