"""Z3: the same program as bit-vector formulas, for induction, plans and bounded search."""
