"""What the bench-*, inject and real-findings scripts measure with."""
