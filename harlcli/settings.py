"""The building blocks of the schema: strict numbers, forgiving names, and blocks chosen by name."""

import difflib
import glob
import pkgutil
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, Union, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    TypeAdapter,
    model_validator,
)
from pydantic_core import PydanticCustomError, core_schema

MAX_FILE_BYTES = 8 * 2**20
SIMILAR = 0.62  # any less, and `kappa` would pass for `alpha`


def canonical(word: str) -> str:
    """`Mountain-Car` and `mountain car` both mean `mountain_car`."""
    return re.sub(r"[\s-]+", "_", word.strip().lower())


def suggest(word: object, known: Iterable[str]) -> str:
    choices = list(known)
    close = difflib.get_close_matches(canonical(str(word))[:100], choices, 1, SIMILAR)
    return (f"did you mean {close[0]!r}? " if close else "") + f"Allowed: {', '.join(choices)}"


def problem(message: str, key: str = "") -> PydanticCustomError:
    """An error about `key` within the block that is being validated."""
    return PydanticCustomError("setting", "{message}", {"message": message, "key": key})


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise problem(f"must be a number, not {str(value).lower()}")
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+(,\d+)+", value):
        raise problem(f"{value!r} is not a number: write decimals with a point, and no commas")
    return value


def _file(value: Any) -> Any:
    if isinstance(value, Path) and not value.is_file():
        fuller = next(value.parent.glob(f"{glob.escape(value.name)}.*"), None)
        hint = f"; did you mean {fuller.name}?" if fuller else ""  # Windows hides extensions
        raise problem(f"there is no file {value}{hint}")
    return value


Real = Annotated[float, Field(ge=-1e100, le=1e100, allow_inf_nan=False), BeforeValidator(_number)]
Whole = Annotated[int, BeforeValidator(_number)]
Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False), BeforeValidator(_number)]
Weight = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False), BeforeValidator(_number)]
Seed = Annotated[int, Field(ge=0, lt=2**63), BeforeValidator(_number)]
Index = Annotated[int, Field(ge=0), BeforeValidator(_number)]
TileCount = Annotated[int, Field(ge=1, le=100_000), BeforeValidator(_number)]
File = Annotated[Path, BeforeValidator(_file)]

Files = Mapping[Path, bytes]
"""The content of each file that a config names."""


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_and_words(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields = cls.fields_by_key()
        for key in data:
            if key not in fields:
                raise problem(f"unknown key; {cls.cure_for(key) or suggest(key, fields)}", key)
        return {key: _word(value, fields[key].annotation, key) for key, value in data.items()}

    @classmethod
    def fields_by_key(cls) -> dict[str, Any]:
        return {field.alias or name: field for name, field in cls.model_fields.items()}

    @classmethod
    def cure_for(cls, key: str) -> str | None:
        """Of an unknown key, where there is more to say than what is allowed."""
        return "put a space after the colon" if ":" in key else None


def _word(value: Any, annotation: Any, key: str) -> Any:
    """The one of a setting's allowed words that `value` spells."""
    if get_origin(annotation) is not Literal:
        return value
    words = {canonical(word): word for word in get_args(annotation)}
    spelled = "none" if value is None or value is False else canonical(str(value))
    if spelled not in words:
        fault = "is empty" if value is None else f"{str(value)[:60]!r} is not known"
        raise problem(f"{fault}; {suggest(value, words.values())}", key)
    return words[spelled]


def by_shape(**members: Any) -> Any:
    """A union chosen by whether the value is a `block`, a `list`, a `word` or else a `number`,
    so that only that member reports errors."""

    def choose(value: Any) -> str:
        shapes = {"block": dict | Settings, "list": list | tuple, "word": str | Path}
        matching = (key for key, shape in shapes.items() if isinstance(value, shape))
        return next((key for key in matching if key in members), next(iter(members)))

    union = Union[tuple(Annotated[member, Tag(f"<{key}>")] for key, member in members.items())]  # type: ignore[valid-type]  # noqa: UP007
    return Annotated[union, Discriminator(lambda value: f"<{choose(value)}>")]


class Registry:
    """A package's kinds of part, each with its settings as `module:Class`. As an annotation, it
    validates a block whose `name` says which it is. Only the kinds that are named get imported."""

    def __init__(self, package: str, default: str | None = None, **entries: str) -> None:
        self.package, self.default, self.entries = package, default, entries

    def __getitem__(self, name: str) -> type[Settings]:
        model: type[Settings] = pkgutil.resolve_name(f"{self.package}.{self.entries[name]}")
        return model

    @property
    def models(self) -> list[type[Settings]]:
        return list(dict.fromkeys(self[name] for name in self.entries))

    def validate(self, block: Any) -> Settings:
        allowed = f"Allowed: {', '.join(self.entries)}"
        if isinstance(block, Settings):
            return block
        if not isinstance(block, dict):
            raise problem(f"must be a name or a block with a name. {allowed}")
        if "name" not in block and self.default is None:
            raise problem(f"needs a name. {allowed}")
        name = _word(block.get("name", self.default), Literal[tuple(self.entries)], "name")
        return self[name].model_validate(block | {"name": name})

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        def dump(block: Settings, how: Any) -> Any:
            return block.model_dump(by_alias=how.by_alias, exclude_none=how.exclude_none)

        dumping = core_schema.plain_serializer_function_ser_schema(dump, info_arg=True)
        return core_schema.no_info_plain_validator_function(self.validate, serialization=dumping)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        either: Any = Union[tuple(self.models)]  # noqa: UP007
        return handler(TypeAdapter(either).core_schema)


class Component(Settings):
    """The settings of a scenario, a learner, a representation or a heuristic. `name` chooses the
    class, whose `build` makes the part."""

    max_file_bytes: ClassVar[int] = MAX_FILE_BYTES  # of each file that it names

    name: str

    @property
    def runs_user_code(self) -> bool:
        return False

    def check(self, config: Any) -> None:
        """Raise a `problem` if it cannot work with the config's other parts."""

    def resolved(self, scenario: Any) -> Self:
        """With the defaults that depend on the built scenario filled in."""
        return self
