"""The compiled engines. Only this folder imports numba."""
