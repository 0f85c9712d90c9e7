"""The public surface, as lines for `public_surface.txt`: a name, a colon, and its parts in order."""

import csv
import importlib
import inspect
import pkgutil

import duckdb

import beliefs
import udfs
from beliefs.cli import main
from tests.support import query
from udfs.plugin import register
from warehouse.study.registries import SEEDED

IN_ANY_ORDER = (
    "command",
    "file",
    "class",
)  # the parts of the others may only be added to at the end


def surface(**studies):
    """The studies between them have every mart, and the exports whose headings are checked."""
    found = dict(_commands()) | dict(_python()) | dict(_sql_functions())
    found |= {f"file {kind.file_name()}": kind.columns() for kind in SEEDED}
    for name, study in studies.items():
        found |= dict(_marts(study))
        for file in sorted(study.glob("exports/[!.]*")):
            found[f"export {name}/{file.name}"] = _headings(file) if file.suffix == ".csv" else []
    return {name: [str(part) for part in parts] for name, parts in sorted(found.items())}


def _commands():
    for name, command in main.commands.items():
        yield f"command {name}", [flag for option in command.params for flag in option.opts]


def _python():
    modules = [f"udfs.{each.name}" for each in pkgutil.iter_modules(udfs.__path__)]
    members = [("beliefs", name, getattr(beliefs, name)) for name in beliefs.__all__] + [
        (module, name, member)
        for module in modules
        for name, member in vars(importlib.import_module(module)).items()
        if inspect.isfunction(member) and member.__module__ == module and name[0] != "_"
    ]
    for module, name, member in members:
        if inspect.isclass(member):
            ours = [each for each in member.__mro__[::-1] if each.__module__.startswith("beliefs")]
            own = {key: value for each in ours for key, value in vars(each).items()}
            fields = {key for each in ours for key in inspect.get_annotations(each)}
            yield f"class {module}.{name}", sorted(key for key in {*own, *fields} if key[0] != "_")
            for method, function in own.items():
                if inspect.isfunction(function) and method[0] != "_":
                    yield f"function {module}.{name}.{method}", _arguments(function)[1:]
        else:
            yield f"function {module}.{name}", _arguments(member)


def _arguments(function):
    return list(inspect.signature(function).parameters)


def _sql_functions():
    with duckdb.connect() as connection:
        listed = "select function_name, parameter_types::varchar[] from duckdb_functions()"
        before = {name for name, _ in connection.sql(listed).fetchall()}
        register(connection)
        for name, types in connection.sql(listed).fetchall():
            if name not in before:
                yield f"udf {name}", types


def _marts(study):
    columns = "select table_name, list(column_name order by column_index) from duckdb_columns() where schema_name = 'main' and not internal group by all"
    yield from ((f"mart {name}", parts) for name, parts in query(study, columns))
    macros = "select function_name, arg_max(parameters, len(parameters)) from duckdb_functions() where not internal and function_name not like '\\_%' escape '\\' group by all"
    yield from ((f"macro {name}", parts) for name, parts in query(study, macros))


def _headings(file):
    with file.open(encoding="utf-8", newline="") as opened:
        return next(csv.reader(opened))


def to_lines(found):
    return [f"{name}: {' | '.join(parts)}".rstrip() for name, parts in found.items()]


def read_lines(lines):
    parted = (line.partition(":") for line in lines)
    return {name: rest[1:].split(" | ") if rest else [] for name, _, rest in parted}
