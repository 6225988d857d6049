"""Write the public functions' signatures, for type checkers and editors, from the declared options: `make stub`.

Every keyword is spelled out, since not all editors complete those of an unpacked TypedDict.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from coincide import api
from coincide.api import types
from coincide.methods.shared.variables import PER_VARIABLE
from coincide.options.base import Option
from coincide.options.categories import Array

STUB = Path(__file__).parent.parent / "src" / "coincide" / "api" / "__init__.pyi"
HEAD = '''"""Written by `make stub` from the declared options. Do not edit."""

# A call that fits two overloads gets a type that is true of it from either.
# mypy: disable-error-code="overload-overlap"'''
ALIASES = {"_Headings": "unit", "_Pairs": "column"}  # types that many options share, each with one that has it
# Keywords that can make several results without `by`, as by giving some columns or files the role of variable.
MAY_GIVE_SEVERAL = {"column", "columns", "cells", "paths", "sheets", "lines", "reading"}


@dataclass(frozen=True)
class Keyword:
    """A parameter's type, and its default as source text. It is required if it has none."""

    hint: Any
    default: str | None


@dataclass(frozen=True)
class Overload:
    """One way to call a function, and the type that it then returns."""

    keywords: dict[str, Keyword]
    returns: Any


def members(hint: Any) -> tuple[Any, ...]:
    """The alternatives of a union. Any other type is its own only one."""
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def union(hints: Iterable[Any]) -> Any:
    return Union[tuple(hints)]  # noqa: UP007 (the members are computed)


def accepted(hint: Any, option: Option) -> Any:
    """What a caller may give. A list may be any iterable, and text is one of the option's choices if it has any."""
    if len(members(hint)) > 1:
        return union(accepted(each, option) for each in members(hint))
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is str and option.kind.choices:
        return _subscripted(Literal, *option.kind.choices)
    if origin is Mapping:
        return _subscripted(Mapping, arguments[0], accepted(arguments[1], option))
    return _subscripted(Iterable, *arguments) if origin is Sequence and option.kind.shape == "list" else hint


def _subscripted(generic: Any, *arguments: Any) -> Any:
    return generic[arguments]


def overloads(command: api.Command) -> Iterator[Overload]:
    """The calls whose keywords tell that there is one result or several, and then any call."""
    hints = get_type_hints(command.options)
    keywords = {each.name: Keyword(accepted(hints[each.name], each), repr(each.default)) for each in command.keywords}
    general = Overload(keywords, get_type_hints(command.compute, localns=vars(types))["return"])
    if len(members(general.returns)) > 1:
        one, several = members(general.returns)
        if "by" in keywords:
            yield Overload(_for_one_variable(keywords), one)
            yield Overload(_requiring("by", keywords), several)
        else:
            yield Overload(_requiring("behavior", keywords), one)
    yield general


def _for_one_variable(keywords: dict[str, Keyword]) -> dict[str, Keyword]:
    kept = {name: each for name, each in keywords.items() if name not in MAY_GIVE_SEVERAL}
    for name in kept.keys() & PER_VARIABLE:
        kept[name] = replace(kept[name], hint=union(_other_than_dicts(kept[name].hint)))
    return kept | {"by": Keyword(NoneType, "None"), "value": Keyword(str | None, "None")}


def _other_than_dicts(hint: Any) -> Iterator[Any]:
    """A dict is an iterable too."""
    for each in members(hint):
        if get_origin(each) is Iterable:
            yield from (_subscripted(Sequence, *get_args(each)), Array)
        elif get_origin(each) is not Mapping:
            yield each


def _requiring(name: str, keywords: dict[str, Keyword]) -> dict[str, Keyword]:
    given = union(each for each in members(keywords[name].hint) if each is not NoneType)
    return keywords | {name: Keyword(given, None)}


def by_estimation(overload: Overload) -> Iterator[Overload]:
    """An ICC has a table of mean squares unless `incomplete` is set."""
    complete = _with_anova(overload.returns)
    if complete != overload.returns:
        yield Overload(overload.keywords | {"incomplete": Keyword(Literal[False], "False")}, complete)
    yield overload


def _with_anova(hint: Any) -> Any:
    if len(members(hint)) > 1:
        return union(map(_with_anova, members(hint)))
    if origin := get_origin(hint):
        return _subscripted(origin, *map(_with_anova, get_args(hint)))
    return types.AnovaWorking if hint is types.ICCWorking else hint


@dataclass
class Writer:
    """Turns types into source text, and keeps the names that the text needs, by module."""

    imports: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    aliases: dict[Any, str] = field(default_factory=dict)

    def hint(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if hint in self.aliases:
            return self.aliases[hint]
        if hint is NoneType:
            return "None"
        if len(members(hint)) > 1:
            return " | ".join(map(self.hint, members(hint)))
        if origin is Literal:
            return f"Literal[{', '.join(map(repr, arguments))}]"
        if origin is Callable:
            return f"{self.hint(origin)}[[{', '.join(map(self.hint, arguments[0]))}], {self.hint(arguments[1])}]"
        if origin:
            return f"{self.hint(origin)}[{', '.join(map(self.hint, arguments))}]"
        name: str = hint.__name__
        if hint.__module__ != "builtins":
            self.imports[types.__name__ if name in types.__all__ else hint.__module__].add(name)
        return name

    def function(self, command: api.Command) -> Iterator[str]:
        variants = [each for overload in overloads(command) for each in by_estimation(overload)]
        for variant in variants:
            if len(variants) > 1:
                yield "@overload"
            yield f"def {command.compute.__name__}("
            parameters = ["*"] if command.takes == "nothing" else ["data: Data", "/", "*more: Data"]
            for name, keyword in variant.keywords.items():
                parameters.append(
                    f"{name}: {self.hint(keyword.hint)}" + (f" = {keyword.default}" if keyword.default else "")
                )
            yield from _packed(parameters)
            yield f") -> {self.hint(variant.returns)}: ..."
        yield ""


def _packed(items: list[str]) -> Iterator[str]:
    """Indented lines of whole items."""
    line = "   "
    for item in items:
        if line.strip() and len(line) + len(item) + 2 > 120:
            yield line
            line = "   "
        line += f" {item},"
    yield line


def stub() -> str:
    """The text of the stub."""
    writer, aliases = Writer(), []
    writer.imports["typing"] |= {"Literal", "TypeAlias", "overload"}
    writer.imports["coincide.api.commands"] |= {"COMMANDS", "Command"}
    writer.imports[types.__name__].add("Data")
    for name, option in ALIASES.items():
        hint = next(overloads(api.COMMANDS["read"])).keywords[option].hint
        aliases.append(f"{name}: TypeAlias = {writer.hint(hint)}")
        writer.aliases[hint] = name
    functions = [line for name in sorted(api.COMMANDS) for line in writer.function(api.COMMANDS[name])]
    imports = [f"from {module} import {', '.join(sorted(names))}" for module, names in sorted(writer.imports.items())]
    exported = ["__all__ = [", *_packed(list(map(repr, api.__all__))), "]"]
    return "\n".join([HEAD, "", *imports, "", *exported, "", *aliases, "", *functions])


if __name__ == "__main__":
    STUB.write_text(stub(), "utf-8", newline="\n")
