"""Between fights: NPCs, negotiation, time, rewards and the world."""
