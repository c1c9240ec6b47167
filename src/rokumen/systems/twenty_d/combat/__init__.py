"""Fights: distance, the order of a round, and each side's turns."""
