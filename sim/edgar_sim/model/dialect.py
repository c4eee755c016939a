"""Compile a source so that CPython runs it as MicroPython would."""

import __future__

import ast
import warnings
from functools import lru_cache
from types import CodeType
from typing import Any

from edgar_sim.model.builtins import types

TURN_HOOK, BATCH_HOOK, FOR_HOOK = "__ends_batch__", "__count_batch__", "__loop_over__"


@lru_cache(maxsize=256)
def compiled(file_name: str, source: bytes) -> CodeType:
    tree = ast.fix_missing_locations(_Rewriter().visit(ast.parse(source, file_name)))
    flags = __future__.annotations.compiler_flag  # MicroPython never evaluates annotations
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # of folded constants
        code: CodeType = compile(tree, file_name, "exec", flags=flags, dont_inherit=True)
    return code


class _Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self._constants: dict[str, Any] = {}

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        """From `NAME = const(...)` on, the name stands for its value. `_NAME` is never stored."""
        self.generic_visit(node)
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("const"), [value], [])):
                self._constants[name] = eval(compile(ast.Expression(value), name, "eval"), {})
                node.value = value
                return ast.copy_location(ast.Pass(), node) if name.startswith("_") else node
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self._constants and isinstance(node.ctx, ast.Load):
            return ast.copy_location(ast.Constant(self._constants[node.id]), node)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """`@micropython.NAME` speaks to the compiler, and needs no import."""
        decorators = []
        for decorator in node.decorator_list:
            match decorator:
                case ast.Attribute(ast.Name("micropython"), "native" | "bytecode"):
                    pass
                case ast.Attribute(ast.Name("micropython"), emitter):
                    decorators.append(_call(types.refuse_emitter, decorator, ast.Constant(emitter)))
                case _:
                    decorators.append(decorator)
        node.decorator_list = decorators
        return self.generic_visit(node)

    def visit_Await(self, node: ast.Await) -> ast.AST:
        self.generic_visit(node)
        node.value = _call(types.awaitable, node, node.value)
        return node

    def visit_YieldFrom(self, node: ast.YieldFrom) -> ast.AST:
        self.generic_visit(node)
        node.value = _call(types.iterable, node, node.value)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        self.generic_visit(node)
        count = ast.BoolOp(ast.And(), [_call(TURN_HOOK, node.test), _call(BATCH_HOOK, node.test)])
        node.body.insert(0, ast.copy_location(ast.Expr(count), node.test))
        return node

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = _call(FOR_HOOK, node.iter, node.iter)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        return self.visit_For(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if node.attr in types.DOUBTFUL_NAMES and isinstance(node.ctx, ast.Load):
            node.value = _call(types.having, node, node.value, ast.Constant(node.attr))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if any(keyword.arg for keyword in node.keywords):
            node.func = _call(types.taking_keywords, node, node.func)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.slice, ast.Slice) and node.slice.step:
            node.value = _call(types.Stepped, node, node.value)
        return node


def _call(hook: Any, place: ast.expr, *arguments: ast.expr) -> ast.expr:
    name = hook if isinstance(hook, str) else types.hook_name(hook)
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), place)
