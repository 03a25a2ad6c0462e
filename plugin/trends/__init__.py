"""Dates: a range as a filter, a timeline, and the values whose share has changed."""
