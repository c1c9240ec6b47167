"""What leaves a table or comes to one: logs, room archives, and characters in several formats."""
