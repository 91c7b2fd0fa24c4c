"""The native explorer: a step compiled by LLVM, and game-independent search kernels written for Numba."""
