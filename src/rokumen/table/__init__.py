"""Rooms: who sits where, what was said, and every state that the game has been in."""
