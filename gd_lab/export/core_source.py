"""gd_core's own functions as source, so that a script runs the code that the lab ran."""

import ast
import dis
import inspect
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from types import CodeType


def definitions(*functions: Callable[..., object]) -> list[str]:
    """The source of these functions, after each import, constant and helper that they use.

    >>> from gd_core.schedules import invscaling
    >>> [text.splitlines()[0] for text in definitions(invscaling)]
    ['import numpy as np', 'def invscaling(eta):']
    """
    found: dict[tuple[str, str], str] = {}

    def add(module: str, name: str) -> None:
        statement = _statements(module).get(name)
        if statement is None or (module, name) in found:  # one of Python's own, or already here
            return
        if isinstance(statement, ast.ImportFrom) and str(statement.module).startswith("gd_core"):
            add(str(statement.module), statement.names[0].name)
            return
        found[module, name] = text = _plain_source(module, statement)
        if isinstance(statement, ast.ClassDef):
            found["collections", "namedtuple"] = "from collections import namedtuple"
        for used in _globals_read(compile(text, module, "exec")):
            add(module, used)
        found[module, name] = found.pop((module, name))  # move it below what it uses

    for function in functions:
        add(function.__module__, function.__name__)
    return list(dict.fromkeys(found.values()))


@cache
def _source(module: str) -> str:
    return inspect.getsource(import_module(module))


@cache
def _statements(module: str) -> dict[str, ast.stmt]:
    """Each name at the top level of a module, and the statement that gives it its value."""
    found: dict[str, ast.stmt] = {}
    for node in ast.parse(_source(module)).body:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                found[name] = node
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
                found |= {part.id: node for part in ast.walk(target) if isinstance(part, ast.Name)}
            case ast.Import(names=names):
                found |= {one.asname or one.name: ast.Import([one]) for one in names}
            case ast.ImportFrom(module=origin, names=names):
                found |= {one.asname or one.name: ast.ImportFrom(origin, [one], 0) for one in names}
    return found


def _plain_source(module: str, statement: ast.stmt) -> str:
    """A statement as it was written, with its comments, but without annotations or doctests."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return ast.unparse(statement)
    if isinstance(statement, ast.ClassDef):  # a dataclass cannot do without its annotations
        fields = [ast.unparse(f.target) for f in statement.body if isinstance(f, ast.AnnAssign)]
        return f'{statement.name} = namedtuple("{statement.name}", "{" ".join(fields)}")'
    lines = _source(module).splitlines()[statement.lineno - 1 : statement.end_lineno]
    return plain("\n".join(lines))


def plain(source: str) -> str:
    """Code without its annotations and doctests."""
    text = _without_annotations(source)
    text = re.sub(r'\n\s*>>> .*?(?=\n *""")', "", text, flags=re.DOTALL)
    return re.sub(r'("""[^\n"]+)\n *"""', r'\1"""', text)  # a docstring that is one line now


def _without_annotations(text: str) -> str:
    """Cut them out of the text, because `ast.unparse` would drop the comments too."""
    code = text.encode()  # ast counts columns in bytes
    lines = code.splitlines(keepends=True)
    cuts = []
    for node in ast.walk(ast.parse(text)):
        if hint := getattr(node, "annotation", None) or getattr(node, "returns", None):
            start = sum(map(len, lines[: hint.lineno - 1])) + hint.col_offset
            end = sum(map(len, lines[: hint.end_lineno - 1])) + hint.end_col_offset
            mark = b" ->" if isinstance(node, ast.FunctionDef) else b":"
            if isinstance(node, ast.arg) and code.startswith(b" = ", end):
                cuts += [(end, end + 1), (end + 2, end + 3)]  # "n: int = 0" becomes "n=0"
            cuts.append((code.rindex(mark, 0, start), end))
    for start, end in sorted(cuts, reverse=True):
        code = code[:start] + code[end:]
    return code.decode()


def _globals_read(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):  # a function or a lambda inside this code
            yield from _globals_read(constant)
