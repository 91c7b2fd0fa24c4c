"""From a spec's syntax tree to the IR: one partial evaluator, and the meaning of each word."""
