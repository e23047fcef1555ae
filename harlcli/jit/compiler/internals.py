"""Every use of Numba's private names. Look here first when a new version of Numba breaks harl."""

import pickle
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core import callconv, codegen, compiler, compiler_machinery, cpu, ir, ir_utils, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing import templates

from harlcli.jit.dependencies import is_users, module_name

compiler_lock = global_compiler_lock


def is_disabled() -> bool:
    return bool(numba.config.DISABLE_JIT)


def toolchain() -> tuple[Any, ...]:
    processor = cpu_target.target_context.codegen().magic_tuple()
    return sys.version, numba.__version__, processor, numba.config.BOUNDSCHECK


def start_runtime() -> None:
    """Numba's memory management, which only users' code needs."""
    cpu_target.target_context.refresh()


def dumps(result: Any) -> bytes | None:
    """Compiled code as bytes, unless it holds addresses that only this process has."""
    return None if result.library.has_dynamic_globals else serialize.dumps(result._reduce())


def loads(payload: bytes) -> Any:
    return compiler.CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload))


def uses_global_generator(result: Any) -> bool:
    names = (function.name for function in result.library._final_module.functions)
    return any(name.startswith("numba_get_") and name.endswith("_random_state") for name in names)


def value_of(array: Any) -> Any:
    return array._getvalue()


def _users_templates() -> list[Any]:
    return _users_among_first(len(templates.builtin_registry.functions))


@lru_cache(maxsize=1)  # the registry only grows, and has over a thousand entries
def _users_among_first(count: int) -> list[Any]:
    return [
        template
        for template in templates.builtin_registry.functions[:count]
        if hasattr(template, "_overload_func") and is_users(template._overload_func)
    ]


def users_overloads() -> list[Any]:
    """The functions that users have decorated with `@overload` and its relatives."""
    return [template._overload_func for template in _users_templates()]


def is_overloaded(function: Any) -> bool:
    return any(template.key is function for template in _users_templates())


def reset_users_overloads(**options: Any) -> None:
    """Have them compiled again, with `options`."""
    for template in _users_templates():
        template._jit_options.update(options)
        template._impl_cache.clear()


def definitions(function: Any) -> Mapping[str, list[Any]]:
    """What each variable in a function's IR is assigned."""
    found: Mapping[str, list[Any]] = function._definitions
    return found


def definition(function: Any, variable: Any) -> Any:
    """A variable's value in a function's IR, or None if it has several."""
    return ir_utils.guard(ir_utils.get_definition, function, variable)


def call(callee: Any, arguments: list[Any], result: Any, place: Any) -> list[Any]:
    """The IR statements for `result = callee(*arguments)`."""
    name = result.scope.redefine("$callee", place)
    return [
        ir.Assign(ir.Global("callee", callee, place), name, place),
        ir.Assign(ir.Expr.call(name, arguments, (), place), result, place),
    ]


def replace_statements(function: Any, replacements: Mapping[int, list[Any]]) -> bool:
    """Replace statements of a function's IR, given by their `id`, and say if there were any."""
    if replacements:
        for block in function.blocks.values():
            block.body = [new for old in block.body for new in replacements.get(id(old), [old])]
        function._definitions = ir_utils.build_definitions(function.blocks)
    return bool(replacements)


def as_pass(rewrite: Callable[[Any], bool]) -> Any:
    """A compiler pass from a function that rewrites IR, and says whether it changed anything."""

    class Pass(compiler_machinery.FunctionPass):  # type: ignore[misc]
        _name = rewrite.__name__

        def __init__(self) -> None:
            super().__init__()

        def run_pass(self, state: Any) -> bool:
            return rewrite(state.func_ir)

    return compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)(Pass)


def as_lowering_pass(lower: type) -> Any:
    from numba.core.typed_passes import NativeLowering

    class Pass(NativeLowering):  # type: ignore[misc]
        _name, lowering_class = lower.__name__, lower

    return compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)(Pass)


def locate_errors(lower: Any) -> None:
    """Give each error that a function raises a traceback entry, with `<module>` and the line.

    The module stands for its file, whose copies share their machine code.
    """
    function = lower.func_ir.func_id.func

    class Convention(callconv.CPUCallConv):  # type: ignore[misc]
        def build_excinfo_struct(self, error: Any, arguments: Any, *place: Any) -> Any:
            here = function.__name__, f"<{module_name(function)}>", lower.loc.line
            is_shared_routine = self.context.fndesc is not lower.fndesc
            return error, arguments, None if is_shared_routine else here

    class Context(cpu.CPUContext):  # type: ignore[misc]
        call_conv = property(Convention)

    lower.context.__class__ = Context  # the lowering's own copy
    lower.context.error_model = callconv.create_error_model("python", lower.context)


class _Unassembled(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One function's LLVM IR. Only the outermost caller links what it calls, and does so once."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                manager, builder = self._codegen._function_pass_manager()
                manager.run(function, builder)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        ours: list[Any] = [self]
        numbas: list[Any] = []
        for caller in ours:
            for callee in caller._linking_libraries:
                found = ours if isinstance(callee, _Unassembled) else numbas
                if callee not in found:
                    found.append(callee)
        module = self._final_module.clone()
        for library in ours[1:]:
            module.link_in(library._final_module, preserve=True)
        for library in numbas:
            module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"  # so that it is dropped once it is inlined
        return module


class InlineOnly(compiler.CompilerBase):  # type: ignore[misc]
    """Compiles a function only as far as LLVM IR, for callers to inline.

    Numba would also optimise and assemble each function on its own, with everything that it
    calls, and so do the innermost ones again at every level above them.
    """

    def passes(self) -> list[Any]:
        raise NotImplementedError

    def standard_passes(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        return [step for step, _ in pipeline.passes]

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler_machinery.PassManager("nopython")
        for step in self.passes():
            pipeline.add_pass(step)
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        self.state.library = _Unassembled(self.state.targetctx.codegen(), function.__qualname__)
        result = super().compile_extra(function)
        # Numba looks the function up by this, and wants a built-in; it is never called.
        entry_point = object().__dir__
        self.state.targetctx.insert_user_function(entry_point, result.fndesc, [result.library])
        return result._replace(entry_point=entry_point)
