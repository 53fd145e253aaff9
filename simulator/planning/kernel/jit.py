"""How kernels are compiled.

Numba notices a change only in a cached function's own file. After editing a kernel, delete the
`*.nbi` files under `simulator/`, or its callers in other files will keep the old code.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.cpython.unsafe.numbers import trailing_zeros

Function = TypeVar("Function", bound=Callable[..., Any])

# Without reference counts (_nrt), handing arrays to another kernel takes no atomic operations.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
_INNER: dict[str, Any] = {"cache": True, "no_cpython_wrapper": True, **_OPTIONS}

lowest_bit = cast(Callable[[int], int], trailing_zeros)


def entry(function: Function) -> Function:
    """A kernel that Python calls. Other threads run meanwhile."""
    return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def inner(function: Function) -> Function:
    """A kernel that only kernels may call, which halves the time to compile it."""
    return cast(Function, numba.njit(**_INNER)(function))


def inlined(function: Function) -> Function:
    """An inner kernel that is copied into its callers: a call would copy every array's header."""
    return cast(Function, numba.njit(forceinline=True, **_INNER)(function))
