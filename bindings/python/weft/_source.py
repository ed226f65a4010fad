"""Finding the syntax of a Python function."""

import ast
import copy
import dis
import inspect
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda


class UntranslatableError(Exception):
    """The function has no source, its file has changed, or the language lacks a part of it."""


def fingerprint(code: CodeType) -> list[object]:
    """What code does, apart from what depends on the statements that were compiled with it."""
    return [
        fingerprint(step.argval)
        if isinstance(step.argval, CodeType)
        else repr(step.opname if step.arg is None else step.argval)
        for step in dis.get_instructions(code)
        if step.opcode not in dis.hasjrel and step.opname not in ("EXTENDED_ARG", "PUSH_NULL")
    ]


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


@lru_cache(8)
def parse(text: str) -> tuple[list[Definition], list[CodeType]]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Python has given them once already
            tree = ast.parse(text)
            code = compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError:
        raise UntranslatableError from None
    return [node for node in ast.walk(tree) if isinstance(node, Definition)], list(codes_in(code))


def is_source_of(node: Definition, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        first = node.decorator_list[0] if node.decorator_list else node
        return (node.name, first.lineno) == (code.co_name, code.co_firstlineno)
    # One line may have several lambdas.
    body = node.body
    begin, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    return (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno) and any(
        begin <= (line, column) and (end_line, end_column) == end
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    )


def definition_of(function: FunctionType) -> Definition:
    """A copy of the syntax that the function was compiled from."""
    code = function.__code__
    if code.co_flags & inspect.CO_VARKEYWORDS:
        raise UntranslatableError
    nodes, codes = parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
    wanted = fingerprint(code)
    if any(c.co_firstlineno == code.co_firstlineno and fingerprint(c) == wanted for c in codes):
        for node in reversed(nodes):  # the innermost first
            if is_source_of(node, code):
                return copy.deepcopy(node)
    raise UntranslatableError
