"""What all systems stand on: dice, words, commands, frames and the game loop."""
