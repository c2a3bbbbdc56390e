"""What makes the package fast: tiles, a cache, float32, threads, numba and Newton's method.

Nothing here changes the problem that is solved. The definitions are in :mod:`coursecode.kernels`
and :mod:`coursecode.qp`, and the tests hold the engine to them. Start reading at ``solver.py``.
"""
