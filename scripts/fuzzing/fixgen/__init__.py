"""Random programs with a fixable fault, and what must hold once they are fixed."""
