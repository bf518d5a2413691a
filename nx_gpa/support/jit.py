"""The one way that kernels are compiled."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Compile on first call, without the GIL, and cache on disk where there is room.

    A kernel calls only kernels of its own file: numba does not notice that a callee in another
    file has changed, and would go on serving the stale caller.
    """

    def compile_lazily(function: Callable[..., Any]) -> Any:
        settings = {"nogil": True, "error_model": "numpy", **options}
        try:
            return numba.njit(cache=True, **settings)(function)
        except RuntimeError:  # Neither the install nor the user's cache folder is writable.
            return numba.njit(**settings)(function)

    return compile_lazily if function is None else compile_lazily(function)


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call, which spares it the costly Python wrappers."""
    return numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)
