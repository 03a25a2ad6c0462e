"""Reads stored text as people wrote it: plain, HTML, Markdown or mail. When unsure, it keeps the words."""
