"""Playing a game one choice at a time: at the terminal, from a written position, or from a saved play."""
