"""A character's stars, effects, pools and ties."""
