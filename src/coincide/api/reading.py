"""Showing how data would be read."""

from coincide.api.commands import command
from coincide.messages import Refusal, mention
from coincide.methods.read.tidy_rows import TidyRows, tidy_rows
from coincide.options.ratings import ReadingOptions
from coincide.reading.labels import Wanted
from coincide.reading.read import read_whole
from coincide.sources.files import Source


@command(ReadingOptions)
def read(data: Source, options: ReadingOptions) -> TidyRows:
    """Show how the files would be read, and the first ratings with their roles. Nothing is computed.

    Examples:
        coincide read ratings.xlsx
        coincide read coded/ --paths "codes_{observer}" --save-reading coded.toml
    """
    if options.pseudonymize:
        raise Refusal("This shows the data's own names and headings, so it takes no " + mention("pseudonymize") + ".")
    found = read_whole(data, options, Wanted(missing=options.marks))
    return tidy_rows(found.variables[0].origin.name, found.reading, found.table, options)
