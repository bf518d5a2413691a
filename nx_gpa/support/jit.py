"""The one way that kernels are compiled.

Kernels fill arrays that their callers allocate. That lets numba drop reference counting, and keeps
Ctrl-C from surfacing as a SystemError.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import extending

_njit: Any = numba.njit  # Its stubs lack the options that drop wrappers and reference counts.
_intrinsic: Any = extending.intrinsic  # Its stubs keep an argument that callers do not pass.
_SETTINGS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first call, without the GIL, and cache on disk where there is room."""
    try:
        return _njit(cache=True, nogil=True, **_SETTINGS)(function)
    except RuntimeError:  # Neither the install nor the user's cache folder is writable.
        return _njit(nogil=True, **_SETTINGS)(function)


def helper(
    function: Callable[..., Any] | None = None, *, inline: bool = True, any_order: bool = False
) -> Any:
    """Compile a function that only kernels call, by default into the body of its caller.

    With `any_order`, its sums may be reordered, so that a loop can take several terms at once.
    """
    fastmath = {"reassoc", "contract"} if any_order else False
    compiler = _njit(no_cpython_wrapper=True, forceinline=inline, fastmath=fastmath, **_SETTINGS)
    return compiler if function is None else compiler(function)


@_intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """In a kernel, start to load an item of a contiguous array into the cache, for writing."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        call = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        builder.call(call, [address, flag(1), flag(3), flag(1)])
        return context.get_dummy_value()

    return numba.void(array, index), emit
