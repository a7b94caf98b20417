"""How kernels are compiled: without the GIL, once for each machine, and with a word to the user."""

import logging
from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import event


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    try:
        return cast(Function, numba.njit(function, nogil=True, error_model="numpy", cache=True))
    except RuntimeError:  # no folder is writable
        return cast(Function, numba.njit(function, nogil=True, error_model="numpy"))


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, happening: Any) -> None:
        if not self.announced and happening.data["dispatcher"].py_func.__module__.startswith("seedsort."):
            self.announced = True
            logging.getLogger("seedsort").info("Compiling for this machine. This takes a few seconds, once.")

    def on_end(self, happening: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
