"""The programs that fuzz, differential and fix-property generate."""
