"""relcheck's adapter for sqlglot's optimizer: it answers with the SQL after each rule."""

import json
import sys
from importlib.metadata import version
from typing import Any

try:
    import sqlglot
    from sqlglot.optimizer import RULES, optimize
    from sqlglot.schema import MappingSchema
except ImportError:
    sys.exit(f"{sys.executable} lacks sqlglot. Run pip install sqlglot, or set RELCHECK_PYTHON.")

Message = dict[str, Any]
BY_NAME = {getattr(rule, "__name__"): rule for rule in RULES}
# The other rules rely on these two, so they always run and are not on offer.
PREPARATION = ["qualify", "annotate_types"]
OFFERED = [name for name in BY_NAME if name not in PREPARATION]


def answer(request: Message) -> Message:
    tables = {t["name"]: {c["name"]: c["type"] for c in t["columns"]} for t in request["tables"]}
    if len(tables) < len(request["tables"]):
        return {"unsupported": "tables of one name in several schemas"}
    chosen = [*PREPARATION, *request["rules"]] if "rules" in request else list(BY_NAME)
    steps: list[Message] = []
    name = None
    try:
        schema = MappingSchema(dict(tables), dialect="postgres")
        query = sqlglot.parse_one(request["sql"], read="postgres")
        sql = initial = query.sql("postgres", pretty=True, comments=False)
        for name in (name for name in chosen if name not in request["skipRules"]):
            query = optimize(query, schema, dialect="postgres", rules=[BY_NAME[name]])
            before, sql = sql, query.sql("postgres", pretty=True, comments=False)
            if sql != before:
                steps.append({"rule": name, "sql": sql})
    except Exception as error:
        if name in (None, "qualify"):
            return {"unsupported": str(error).partition("\n")[0]}
        return {"error": repr(error), "rule": name}
    return {"sql": sql, "initial": {"sql": initial}, "steps": steps}


hello = {"protocol": 1, "name": f"sqlglot {version('sqlglot')}", "dialect": "standard", "golden": "sql"}
print(json.dumps({**hello, "rules": OFFERED}), flush=True)
for line in sys.stdin.buffer:
    request = json.loads(line)
    print(json.dumps({"id": request["id"], **answer(request)}), flush=True)
