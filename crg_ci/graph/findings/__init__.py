"""What a change leaves broken or untested."""
