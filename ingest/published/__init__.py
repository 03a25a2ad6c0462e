"""Feeds the published methods: counts what each one needs, and turns its result into fields."""
