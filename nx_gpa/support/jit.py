"""The one way that kernels are compiled.

Kernels fill arrays that their callers allocate. That lets numba drop reference counting, and keeps
Ctrl-C from surfacing as a SystemError.
"""

from collections.abc import Callable
from typing import Any

import numba

_SETTINGS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first call, without the GIL, and cache on disk where there is room."""
    try:
        return numba.njit(cache=True, nogil=True, **_SETTINGS)(function)
    except RuntimeError:  # Neither the install nor the user's cache folder is writable.
        return numba.njit(nogil=True, **_SETTINGS)(function)


def helper(function: Callable[..., Any] | None = None, *, inline: bool = True) -> Any:
    """Compile a function that only kernels call, by default into the body of its caller."""
    compiler = numba.njit(no_cpython_wrapper=True, forceinline=inline, **_SETTINGS)
    return compiler if function is None else compiler(function)
