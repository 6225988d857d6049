"""Plans and records for the tests."""

import json
from importlib.resources import files

from coincide import record
from coincide.data.dataset import Upload
from coincide.record import chain

EXAMPLES = files("coincide") / "examples"
WHY = {"reason": "Typed from the wrong line", "source": "Paper sheet", "by": "Coordinator"}
WORKED = {"ac1": "ac1-ratings.csv", "icc": "icc.csv", "alpha": "alpha.csv"}


def filled(command, categories="ABC", r=4, design=None, n=None, **analysis):
    """The template, filled in without reading its comments. It states a number of units only if `n` is given."""
    tables = record.read_plan(record.template(command))
    tables["design"] = {name: r if value == 0 else "Stated" for name, value in tables["design"].items()}
    tables["design"].pop("number_of_units", None)
    tables["design"] |= (design or {}) | ({"number_of_units": n} if n else {})
    tables["confirm"] = dict.fromkeys(tables["confirm"], True)
    tables["definitions"] = dict.fromkeys(categories if tables["definitions"] else (), "Defined")
    tables["analysis"] |= analysis
    return tables


def example(name):
    return Upload(name, (EXAMPLES / name).read_bytes())


def table(text, name="ratings.csv"):
    """A file from rows that are separated by spaces."""
    return Upload(name, "\n".join(text.split()).replace("~", " ").encode())


def worked(command="ac1"):
    """A worked example's record, after its run."""
    found = record.Record.freeze(example(f"{command}-plan.toml").content)
    found.run(example(WORKED[command]))
    return found


def sign_all(found):
    for gate in found.state.open_gates:
        found.sign(gate=gate, by=found.plan.design["verifier"])


def resealed(file):
    """An edited file with its whole chain worked out again."""
    links = []
    for link in file["entries"]:
        links.append(chain.sealed(chain.unsealed(link), links[-1]["hash"] if links else None))
    return json.dumps(file | {"entries": links, "fingerprint": links[-1]["hash"]})
