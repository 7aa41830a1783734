"""Checks the uses of Millrace in a Python block that cannot run, against the package's signatures."""

import ast
import builtins
import inspect

import millrace


def check(tree, read_options, foreign):
    """`foreign` holds the names that belong to other packages. Any other must be known."""
    known = {"millrace": millrace, "Loader": millrace.Loader}
    instances = {}
    assigned = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}

    def resolve(node):
        if isinstance(node, ast.Name):
            assert node.id in {*known, *assigned, *foreign, *dir(builtins)}, f"{node.id} is not defined."
            return known.get(node.id)
        if not isinstance(node, ast.Attribute):
            return None
        if kind := instances.get(ast.unparse(node.value)):
            assert _has(kind, node.attr), f"A {kind.__name__} has no {node.attr}."
            member = getattr(kind, node.attr, None)
            return member.__get__(object()) if inspect.isfunction(member) else None
        owner = resolve(node.value)
        return owner and getattr(owner, node.attr)

    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) and (called := resolve(node.value.func)):
            instances[ast.unparse(node.targets[0])] = inspect.signature(called).return_annotation
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and (called := resolve(node.func)):
            _bind(called, node, read_options)
        resolve(node)


def _has(kind, name):
    return hasattr(kind, name) or f"self.{name} = " in inspect.getsource(kind)


def _bind(function, call, read_options):
    """Keywords that a signature leaves open are a loader's."""
    signature = inspect.signature(function)
    keywords = {keyword.arg: None for keyword in call.keywords}
    signature.bind(*call.args, **keywords)
    unknown = set(keywords) - {*signature.parameters, *inspect.signature(millrace.Loader).parameters, *read_options}
    assert not unknown, f"A loader takes no {', '.join(sorted(unknown))}."
