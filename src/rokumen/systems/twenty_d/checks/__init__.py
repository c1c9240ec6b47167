"""Declaring a deed, rolling for it, and what it does."""
