"""Turning a Python function, and the functions that it calls, into one program.

Each name from outside a function becomes a built-in of the language, another function of the
program, or an input that is read again at each call.
"""

import ast
import builtins
import inspect
import linecache
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from types import CellType, FunctionType, ModuleType
from typing import Any

from . import language
from ._errors import Quotation, quote
from ._source import Definition, UntranslatableError, definition_of
from ._spelling import LIBRARIES, is_long_list, keep_short, spell_builtin, spell_pythons

Getter = Callable[[], Any]
Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
MISSING = object()
# The language lacks these, but Python can run them while it traces.
PYTHON_ONLY = (
    *(ast.While, ast.Assert, ast.Raise, ast.Try, ast.With, ast.Match, ast.Delete, ast.NamedExpr),
    *(ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom, ast.JoinedStr),
    *(ast.Dict, ast.DictComp, ast.Set, ast.SetComp),
)
PYTHONS_NAMES = (vars(builtins).keys() - vars(language).keys()) - {
    *("range", "len", "zip", "enumerate", "reversed", "list", "tuple", "slice"),
    *("int", "float", "complex", "bool", "Ellipsis"),
}


@dataclass
class Symbol:
    """A top-level name of the program. It is chosen last, when all that it must avoid is known."""

    name: str
    uses: list[ast.Name] = field(default_factory=list)
    hidden_by: set[str] = field(default_factory=set)


def contents(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


def names_bound(node: ast.AST) -> Iterator[str]:
    """By the node's children, in the scope that they share."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Name) and not isinstance(child.ctx, ast.Load):
            yield child.id
        elif isinstance(child, ast.arg):
            yield child.arg
        elif isinstance(child, ast.FunctionDef):
            yield child.name
        elif not isinstance(child, ast.Lambda | Comprehension):
            yield from names_bound(child)


class Rewriter(ast.NodeTransformer):
    """Replaces one function's outer names, and drops its annotations."""

    def __init__(self, translation: "Translation", function: FunctionType) -> None:
        self.translation = translation
        self.function = function
        self.cells = dict(
            zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        )
        self.locals: set[str] = set()
        self.inputs: dict[str, Symbol] = {}

    def rewrite(self, node: Definition) -> ast.FunctionDef:
        """Defaults are the values that Python computed, when it ran the definition."""
        function, arguments = self.function, node.args
        arguments.defaults, arguments.kw_defaults = [], [None] * len(arguments.kwonlyargs)
        self.visit(node)
        parameters = inspect.signature(function, follow_wrapped=False).parameters
        defaults = {
            name: self.refer(f"{name}_default", partial(getattr, parameter, "default"), node)
            for name, parameter in parameters.items()
            if parameter.default is not parameter.empty
        }
        arguments.kw_defaults = [defaults.pop(each.arg, None) for each in arguments.kwonlyargs]
        arguments.defaults = list(defaults.values())
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = []
            return node
        made = ast.parse("def function(): return").body[0]
        assert isinstance(made, ast.FunctionDef)
        made.args, made.body = arguments, [ast.copy_location(ast.Return(node.body), node.body)]
        return ast.copy_location(made, node)

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, PYTHON_ONLY):
            raise UntranslatableError
        if not isinstance(node, Definition | Comprehension):
            return super().visit(node)
        outer = self.locals
        # These are evaluated outside the scope that the node opens.
        if isinstance(node, Definition):
            node.args.args, node.args.posonlyargs = node.args.posonlyargs + node.args.args, []
            if isinstance(node, ast.FunctionDef):
                node.returns = None
                node.decorator_list = node.decorator_list if outer else []
            owner: ast.AST = node.args
            aside = {name: getattr(owner, name) for name in ("defaults", "kw_defaults")}
            aside = {name: [x and self.visit(x) for x in items] for name, items in aside.items()}
        else:
            owner, aside = node.generators[0], {"iter": self.visit(node.generators[0].iter)}
        for name in aside:
            setattr(owner, name, [])
        self.locals = outer | set(names_bound(node))
        self.generic_visit(node)
        self.locals = outer
        vars(owner).update(aside)
        return node

    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.visit(ast.copy_location(plain, node))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """A program cannot tell whether two inputs are one object."""
        for sign, sides in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
            has_constant = any(isinstance(side, ast.Constant) for side in sides)
            if isinstance(sign, ast.Is | ast.IsNot) and not has_constant:
                raise UntranslatableError
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        getter = self.getter_of(node)
        return self.refer(node.id, getter, node) if getter else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """A program would change only its own copy of an outer value."""
        if isinstance(node.ctx, ast.Store) and self.getter_of(node.value):
            raise UntranslatableError
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        owner = self.getter_of(node.value)
        if node.attr in ("append", "extend") and owner and isinstance(owner(), list):
            raise UntranslatableError
        module = self.module_of(node.value)
        if module and module.__name__ in LIBRARIES and node.attr in vars(language):
            return self.builtin(
                spell_builtin(getattr(language, node.attr)) or f"np.{node.attr}", node
            )
        getter = self.getter_of(node)
        return self.refer(ast.unparse(node), getter, node) if getter else self.generic_visit(node)

    def getter_of(self, node: ast.expr) -> Getter | None:
        """For an outer name, or an attribute of a module that one holds."""
        if isinstance(node, ast.Name) and node.id not in self.locals:
            if node.id in self.cells:
                return partial(contents, self.cells[node.id])
            return partial(self.function.__globals__.get, node.id, MISSING)
        if isinstance(node, ast.Attribute) and (module := self.module_of(node.value)):
            return partial(getattr, module, node.attr, MISSING)
        return None

    def module_of(self, node: ast.expr) -> ModuleType | None:
        getter = self.getter_of(node)
        if not getter or not isinstance(module := getter(), ModuleType):
            return None
        self.translation.guards[self.function, ast.unparse(node)] = (getter, module)
        return module

    def refer(self, label: str, getter: Getter, place: ast.AST) -> ast.expr:
        from ._jit import Jit  # which makes translations

        translation, value = self.translation, getter()
        name = label.rpartition(".")[2]
        own_name = getattr(value, "__name__", "") if callable(value) else ""
        if (value is MISSING and label in PYTHONS_NAMES) or is_long_list(value):
            raise UntranslatableError
        if value is MISSING:
            spelling: str | None = spell_pythons(name) if name == label else f"np.{name}"
        elif getattr(builtins, own_name, 0) is value:
            spelling = spell_pythons(own_name)
        else:
            try:
                spelling = spell_builtin(value)
            except TypeError:  # an abstract type, such as np.floating
                raise UntranslatableError from None
        helper = value._function if isinstance(value, Jit) else value
        if type(value) is list:
            translation.guards[self.function, label] = (lambda: is_long_list(getter()), False)
        if spelling or isinstance(helper, FunctionType):
            translation.guards[self.function, label] = (getter, value)
        if spelling:
            return self.builtin(spelling, place)
        if isinstance(helper, FunctionType):
            symbol = translation.define(helper)
        elif label in self.inputs:
            symbol = self.inputs[label]
        else:
            symbol = self.inputs[label] = Symbol(name)
            translation.outer.append((symbol, getter))
        symbol.hidden_by |= self.locals
        symbol.uses.append(ast.copy_location(ast.Name(name, ast.Load()), place))
        return symbol.uses[-1]

    def builtin(self, spelling: str, place: ast.AST) -> ast.expr:
        if "np" in self.locals:
            spelling = spelling.replace("np.", "numpy.")
        self.translation.builtins.add(spelling)
        made = ast.parse(spelling, mode="eval").body
        for node in ast.walk(made):
            ast.copy_location(node, place)
        return made


class Translation:
    def __init__(self, function: FunctionType) -> None:
        self.guards: dict[object, tuple[Getter, object]] = {}
        self.outer: list[tuple[Symbol, Getter]] = []
        self.builtins = {"np", "numpy", "slice"}
        self.symbols: dict[FunctionType, Symbol] = {}
        self.definitions: dict[FunctionType, ast.FunctionDef] = {}
        main = self.define(function)
        parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
        symbols = [Symbol(parameter.name) for parameter in parameters]
        self.choose_names([*symbols, *self.symbols.values(), *(each for each, _ in self.outer)])
        self.parameters = [symbol.name for symbol in symbols]

        for helper, definition in self.definitions.items():
            definition.name = self.symbols[helper].name
        passed = map(passing, parameters, self.parameters)
        texts = map(ast.unparse, self.definitions.values())
        self.program = "\n".join([*texts, f"result = {main.name}({', '.join(passed)})"])

    def define(self, function: FunctionType) -> Symbol:
        if function not in self.symbols:
            name = function.__code__.co_name
            # IPython's autoreload gives a function new code.
            self.guards[function] = (partial(getattr, function, "__code__"), function.__code__)
            self.symbols[function] = Symbol(name if name.isidentifier() else "function")
            self.definitions[function] = Rewriter(self, function).rewrite(definition_of(function))
        return self.symbols[function]

    def choose_names(self, symbols: list[Symbol]) -> None:
        taken = set(self.builtins)
        for symbol in symbols:
            while symbol.name in taken or symbol.name in symbol.hidden_by:
                symbol.name += "_"
            taken.add(symbol.name)
            for use in symbol.uses:
                use.id = symbol.name

    def is_current(self) -> bool:
        """Whether each outer name still holds the module or function that it did."""
        for getter, value in self.guards.values():  # noqa: SIM110 (all() is slower)
            if getter() is not value:
                return False
        return True

    def inputs(self, arguments: tuple[Any, ...]) -> dict[str, Any]:
        inputs = dict(zip(self.parameters, arguments, strict=False))
        for symbol, getter in self.outer:
            inputs[symbol.name] = keep_short(getter())
        return inputs

    def locate(self, place: Quotation) -> tuple[str, str]:
        """Finds the smallest piece of syntax at a place in the program, and quotes its original."""
        line = self.program.split("\n")[place.line - 1]
        lead = 3 if place.text.startswith("...") and not line.strip().startswith("...") else 0
        column = line.find(place.text[lead:].removesuffix("...")) + place.column - lead
        point = (place.line, len(line[:column].encode()))
        written = ast.parse(self.program).body
        for (function, original), root in zip(self.definitions.items(), written, strict=False):
            pairs = zip(ast.walk(original), ast.walk(root), strict=False)
            if around := [node for node, twin in pairs if holds(twin, point)]:
                return quote_source(function, around[-1])
        return "", ""


def passing(parameter: inspect.Parameter, value: str) -> str:
    if parameter.kind is parameter.KEYWORD_ONLY:
        return f"{parameter.name}={value}"
    return f"*{value}" if parameter.kind is parameter.VAR_POSITIONAL else value


def holds(node: Any, point: tuple[int, int]) -> bool:
    return hasattr(node, "lineno") and (
        (node.lineno, node.col_offset) <= point < (node.end_lineno, node.end_col_offset)
    )


def quote_source(function: FunctionType, node: Any) -> tuple[str, str]:
    code = function.__code__
    line = linecache.getline(code.co_filename, node.lineno).rstrip().encode()
    end = node.end_col_offset if node.end_lineno == node.lineno else len(line)
    before, marked = line[: node.col_offset].decode().lstrip(), line[node.col_offset : end].decode()
    name = f'File "{code.co_filename}", line {node.lineno}, in {code.co_name}'
    return name, quote(line.decode().lstrip(), len(before), len(marked))
