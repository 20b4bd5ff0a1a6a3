"""Lessons: Markdown files with data, whose goals and claims the engine checks. docs/teaching.md has the format."""
