"""The plain interpreter. It is what the IR means, and every other engine is tested against it."""
