"""Spares numba most of its work on a kernel that only other kernels call.

Left alone, numba optimises each kernel and makes machine code of it, and does both again in every caller that
inlines it. Only the outermost loop is ever run, so here the others are handed on as they are.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class ForInlining(Compiler):
    """numba's usual steps, into a library that does no more than hold the code."""

    def define_pipelines(self) -> Any:
        state: Any = self.state
        state.library = _Unoptimised(state.targetctx.codegen(), "kernel")
        return super().define_pipelines()


class _Unoptimised(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()  # this is what callers get
        for own, shared in zip(self._final_module.functions, self._shared_module.functions, strict=True):
            if not own.is_declaration:
                own.linkage = "available_externally"  # LLVM makes no machine code of it
                shared.linkage = "linkonce_odr"  # a caller keeps one copy, and drops that once it is inlined
