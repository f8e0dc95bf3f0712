"""What all the measuring and fuzzing scripts share."""
