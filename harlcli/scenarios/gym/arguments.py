"""Gives an environment's arguments the types that its parameters have, which YAML cannot spell."""

import ast
import inspect
import re
from annotationlib import Format
from collections.abc import Callable, Mapping
from contextlib import suppress
from numbers import Real
from pathlib import Path
from types import NoneType
from typing import Any, Union, get_args, get_origin

import numpy as np

from harlcli.errors import SettingError

UNKNOWN = inspect.Parameter.empty
TUPLE_OF_NUMBERS = re.compile(r"\([-\d.() ]+,[-\d.(), ]*\)")
PARAMETERS_BY_NAME = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


def typed(
    kwargs: Mapping[str, Any], creator: Callable[..., Any], registered: Mapping[str, Any], key: str
) -> dict[str, Any]:
    """A copy of `kwargs`, fitted to each parameter's default or else to its annotation."""
    parameters, arguments = _parameters(creator) if kwargs else {}, {}
    for name, value in kwargs.items():
        default, annotation = parameters.get(name, (UNKNOWN, UNKNOWN))
        default = registered.get(name, default)
        takes_text = isinstance(value, str) and str in _alternatives(annotation)
        example = _example(annotation) if _says_nothing(default) else default
        if isinstance(default, tuple | list) and not default:  # only the annotation has its items
            items = _example(annotation)
            example = type(default)(items) if isinstance(items, tuple | list) else default
        arguments[name] = _fitted(value, "" if takes_text else example, f"{key}.{name}")
    return arguments


def untyped(value: Any, key: str) -> Any:
    """A copy of a value that no parameter describes, in which `(2, 2)` is a tuple."""
    return _fitted(value, UNKNOWN, key)


def _says_nothing(default: Any) -> bool:
    return default is None or default is UNKNOWN


def _parameters(creator: Callable[..., Any]) -> dict[str, tuple[Any, Any]]:
    """Defaults and annotations by name, with those that `**kwargs` passes on to base classes."""
    functions = [creator]
    if isinstance(creator, type):
        functions = [vars(cls)["__init__"] for cls in creator.__mro__ if "__init__" in vars(cls)]
    found: dict[str, tuple[Any, Any]] = {}
    for function in functions:
        parameters: Any = ()
        # A compiled function has no signature, and an annotation can be any text.
        with suppress(Exception):
            parameters = inspect.signature(
                function, annotation_format=Format.FORWARDREF
            ).parameters.values()
            parameters = inspect.signature(function, eval_str=True).parameters.values()
        named = (each for each in parameters if each.kind in PARAMETERS_BY_NAME)
        found = {each.name: (each.default, each.annotation) for each in named} | found
        if not any(each.kind is each.VAR_KEYWORD for each in parameters):
            break
    return found


def _alternatives(annotation: Any) -> list[Any]:
    is_union = get_origin(annotation) is Union
    return [a for a in get_args(annotation) if a is not NoneType] if is_union else [annotation]


def _example(annotation: Any) -> Any:
    """A value of the annotated type, to stand in for a default."""
    first, *others = _alternatives(annotation)
    if others:
        return 0 if {first, *others} <= {bool, int, float} else UNKNOWN
    kind, items = get_origin(first) or first, [_example(a) for a in get_args(first) if a is not ...]
    if kind in (bool, int, float, Path):
        return kind()
    if kind is np.ndarray:
        return np.zeros(0)
    if kind is tuple:
        return tuple(items)
    if isinstance(kind, type) and issubclass(kind, Mapping):
        return {"": items[-1]} if items else UNKNOWN
    return items if items and isinstance(kind, type) else UNKNOWN


def _fitted(value: Any, example: Any, key: str) -> Any:
    if isinstance(value, str):
        if isinstance(example, Real | np.bool_):
            wanted = "true or false" if isinstance(example, bool | np.bool_) else "a number"
            hint = "; for no value, write null" * (value == "None")
            raise SettingError(
                f"scenario.{key}", f"must be {wanted}, not the text {value!r:.60}{hint}"
            )
        if isinstance(example, Path):
            return Path(value)
        if isinstance(example, tuple | list) and value.startswith("("):
            value = _literal(value, key)
        elif example is UNKNOWN and TUPLE_OF_NUMBERS.fullmatch(value):
            return _literal(value, key)
    if isinstance(value, dict):
        examples = example if isinstance(example, Mapping) else {}
        usual = _usual([item for item in examples.values() if not isinstance(item, Real)])
        return {k: _fitted(v, examples.get(k, usual), f"{key}.{k}") for k, v in value.items()}
    if not isinstance(value, list | tuple):
        return value
    if isinstance(example, np.ndarray):
        return np.array(value)
    if not isinstance(example, tuple | list | set | frozenset):
        return [_fitted(item, UNKNOWN, key) for item in value]
    if any(isinstance(item, str) and item.count("(") > item.count(")") for item in value):
        with suppress(SettingError):  # YAML cuts `[(0, 1), (2, 3)]` at every comma
            value = _literal(f"[{', '.join(map(str, value))}]", key)
    is_record = isinstance(example, tuple) and len(example) == len(value)
    models = example if is_record else [_usual(list(example))] * len(value)
    items = [_fitted(item, model, key) for item, model in zip(value, models, strict=True)]
    if is_record and hasattr(example, "_make"):  # a named tuple
        return example._make(items)
    return next(kind for kind in (tuple, list, set, frozenset) if isinstance(example, kind))(items)


def _usual(examples: list[Any]) -> Any:
    """An example of a collection's items, if they are all of one type."""
    return examples[0] if len(set(map(type, examples))) == 1 else UNKNOWN


def _literal(text: str, key: str) -> Any:
    try:
        return ast.literal_eval(text)
    except ValueError, SyntaxError:
        raise SettingError(
            f"scenario.{key}", f"{text!r:.60} is not a tuple; write it as [2, 2]"
        ) from None
