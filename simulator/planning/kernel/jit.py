"""How kernels are compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

lowest_bit = cast(Callable[[int], int], trailing_zeros)


def entry(function: Function) -> Function:
    """A kernel that Python calls. Other threads run meanwhile."""
    return _compile(function, nogil=True)


def inner(function: Function) -> Function:
    """A kernel that only kernels may call, which halves the time to compile it."""
    return _compile(function, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """An inner kernel that is copied into its callers: a call would copy every array's header."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def _compile(function: Function, **options: Any) -> Function:
    # Numba's cache notices a change only in a function's own file. It files code by name, so the
    # name takes a checksum of that file and of the names of the kernels that the file imports.
    kernels: list[Any] = list(filter(is_jitted, function.__globals__.values()))
    others = [kernel.__qualname__ for kernel in kernels]
    source = Path(function.__code__.co_filename).read_bytes()
    function.__qualname__ += f"_{zlib.crc32(source + ' '.join(others).encode()):x}"
    # Without reference counts (_nrt), handing arrays to another kernel takes no atomic operations.
    options |= {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(cache=True, **options)(function))
