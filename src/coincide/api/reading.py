"""Showing how data would be read."""

from coincide.api.commands import command
from coincide.messages import Refusal, mention
from coincide.methods.read.tidy_rows import TidyRows, tidy_rows
from coincide.options.ratings import ReadOptions
from coincide.reading.labels import Wanted
from coincide.reading.read import may_be_large, read_whole
from coincide.sources.files import Source
from coincide.sources.opened import Opened


@command(
    ReadOptions,
    shell=[
        "coincide read ratings.xlsx",
        'coincide read coded/ --paths "codes_{observer}" --save-reading coded.toml',
        "coincide read sessions/ --method total-count",
    ],
)
def read(data: Source, options: ReadOptions) -> TidyRows:
    """Show how the files would be read, and the first ratings with their roles. Nothing is computed.

    Examples:
        >>> import coincide
        >>> found = coincide.read({"Clip": ["a", "b", "c"], "Ann": ["on", "off", "on"], "Ben": ["on", "on", "on"]})
        >>> found.names["observer"], found.names["unit"]
        (['Ann', 'Ben'], ['a', 'b', 'c'])
    """
    if options.pseudonymize:
        raise Refusal("This shows the data's own names and headings, so it takes no " + mention("pseudonymize") + ".")
    from coincide.methods.sessions.data.preview import holds_sessions, read_as_sessions

    if not may_be_large(Opened.of(data)) and holds_sessions(data, options):
        return tidy_rows(*read_as_sessions(data, options), options)
    found = read_whole(data, options, Wanted(missing=options.marks))
    return tidy_rows(found.variables[0].origin.name, found.reading, found.table, options)
