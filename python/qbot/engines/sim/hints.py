"""Advice from a kernel to the compiler and the processor. None of it changes a result; uncompiled, it does nothing."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.misc import VarArg
from numba.extending import lower_builtin, type_callable


def keep_apart() -> None:
    """Stops the calling kernel from being merged into its callers, whose registers it would crowd."""


def keep_scalar() -> None:
    """Stops the calling kernel's loops from being vectorised, which only slows loops over a few records."""


def prefetch(record: object) -> None:
    """Starts to fetch the beginning of a record from memory."""


def _compile_as(hint: Callable[..., None], typer: Callable[..., Any], emit: Callable[..., object]) -> None:
    def lower(context: Any, builder: Any, _: object, arguments: list[Any]) -> Any:
        emit(builder, *arguments)
        return context.get_dummy_value()

    type_callable(hint)(lambda _: typer)
    lower_builtin(hint, VarArg(types.Any))(lower)


def _emit_prefetch(builder: Any, record: Any) -> None:
    signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    for_writing, into_every_cache, as_data = map(cgutils.int32_t, (1, 3, 1))
    builder.call(function, [builder.bitcast(record, cgutils.voidptr_t), for_writing, into_every_cache, as_data])


_compile_as(keep_apart, lambda: types.none, lambda builder: builder.function.attributes.add("noinline"))
_compile_as(keep_scalar, lambda: types.none, lambda builder: builder.function.attributes.add("noimplicitfloat"))
_compile_as(prefetch, lambda record: types.none, _emit_prefetch)
