"""Brave: three hours to escape another world. Rule ids refer to docs/rules/brave.md."""
