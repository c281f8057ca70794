"""A DataFusion session with some rules switched off, over one partition or several."""

import re
from typing import Any

import pyarrow as pa  # type: ignore[import-untyped]
from datafusion import SessionConfig, SessionContext, SQLOptions

from values import Message, Row, arrow_column, column_type, result_rows

# Stands for a rule: without it, a query runs over one partition only.
PARTITIONING = "several_partitions"
# Thresholds are lowered so that a few rows are treated as many would be.
SEVERAL = {
    "datafusion.execution.target_partitions": "3",
    "datafusion.execution.batch_size": "2",
    "datafusion.optimizer.hash_join_single_partition_threshold": "0",
    "datafusion.optimizer.hash_join_single_partition_threshold_rows": "0",
}
ONE = {"datafusion.execution.target_partitions": "1"}
SETTING = "datafusion.optimizer."
# The physical rules cannot be removed, but these settings switch some of them.
SWITCH = re.compile(
    r"enable_|prefer_hash_join|join_reordering|repartition_(aggregations|joins|windows|sorts)"
)
READ_ONLY = SQLOptions().with_allow_ddl(False).with_allow_dml(False).with_allow_statements(False)
UNCHANGED = "SAME TEXT AS ABOVE"


def _logical_steps(lines: list[Message]) -> list[Message]:
    """The optimizer's steps, which follow the analyzer's."""
    start = next((i for i, line in enumerate(lines) if line["plan_type"] == "analyzed_logical_plan"), 0)
    prefix = "logical_plan after "
    return [
        {"rule": line["plan_type"].removeprefix(prefix), "fired": line["plan"] != UNCHANGED}
        for line in lines[start:]
        if line["plan_type"].startswith(prefix)
    ]


def _list_rules() -> tuple[list[str], list[str]]:
    context = SessionContext(SessionConfig().with_information_schema(True))
    steps = _logical_steps(context.sql("EXPLAIN VERBOSE SELECT 1").to_pylist())
    settings = context.sql("SELECT name FROM information_schema.df_settings WHERE value = 'true'").to_pylist()
    names = [row["name"].removeprefix(SETTING) for row in settings if row["name"].startswith(SETTING)]
    return list(dict.fromkeys(step["rule"] for step in steps)), [name for name in names if SWITCH.match(name)]


LOGICAL_RULES, SWITCHES = _list_rules()
# Blame tries them from the end, so a rule is named before the partitions that only expose its fault.
RULES = [PARTITIONING, *LOGICAL_RULES, *SWITCHES]


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Session:
    def __init__(self, request: Message, enabled: list[str], several: bool) -> None:
        settings = {
            **(SEVERAL if several else ONE),
            **{SETTING + name: "false" for name in SWITCHES if name not in enabled},
            "datafusion.sql_parser.parse_float_as_decimal": "true",
            "datafusion.sql_parser.dialect": "postgresql",
        }
        self.request = request
        self.partitions = int(settings["datafusion.execution.target_partitions"])
        self.context = SessionContext(SessionConfig(settings))
        for rule in LOGICAL_RULES:
            if rule not in enabled:
                self.context.remove_optimizer_rule(rule)
        text = request["sql"].lower()
        data: list[list[Row]] = request.get("data") or [[] for _ in request["tables"]]
        for table, rows in zip(request["tables"], data):
            if table["name"].lower().replace('"', '""') in text and not table.get("view"):
                self._create(table, rows)

    def _name(self, name: str) -> str:
        """A name keeps its case only if the DDL quotes it."""
        return name if _quoted(name) in self.request["schema"] else name.lower()

    def _create(self, table: Message, rows: list[Row]) -> None:
        columns = table["columns"]
        names = [self._name(column["name"]) for column in columns]
        types = [column_type(column["type"]) for column in columns]
        fields = [pa.field(name, type[1], c["nullable"]) for name, type, c in zip(names, types, columns)]

        def batch(part: list[Row]) -> Any:
            arrays = [arrow_column([row[i] for row in part], field.type) for i, field in enumerate(fields)]
            return pa.record_batch(arrays, schema=pa.schema(fields))

        partitions = [[batch(rows[i :: self.partitions])] for i in range(self.partitions)]
        name = _quoted(self._name(table["name"]))
        if table.get("schema"):
            schema = _quoted(self._name(table["schema"]))
            self.context.sql(f"CREATE SCHEMA IF NOT EXISTS {schema}")
            name = f"{schema}.{name}"
        if not table["keys"]:
            self.context.register_record_batches(name, partitions)
            return
        # Only DDL can declare the keys that the optimizer relies on.
        elements = [
            f"{_quoted(field.name)} {type[0]}{'' if field.nullable else ' NOT NULL'}"
            for field, type in zip(fields, types)
        ]
        for key in table["keys"]:
            is_primary = key is table["keys"][0] and not any(fields[i].nullable for i in key)
            listed = ", ".join(_quoted(names[i]) for i in key)
            elements.append(f"{'PRIMARY KEY' if is_primary else 'UNIQUE'} ({listed})")
        self.context.register_record_batches("relcheck_rows", partitions)
        self.context.sql(f"CREATE TABLE {name} ({', '.join(elements)}) AS SELECT * FROM relcheck_rows")
        self.context.deregister_table("relcheck_rows")

    def rows(self) -> list[Row]:
        return result_rows(self.context.sql(self.request["sql"], READ_ONLY).collect())

    def physical_plan(self) -> str:
        return str(self.context.sql(self.request["sql"], READ_ONLY).execution_plan().display_indent())

    def logical_rules_fired(self) -> list[str]:
        lines = self.context.sql(f"EXPLAIN VERBOSE {self.request['sql']}", READ_ONLY).to_pylist()
        return list(dict.fromkeys(step["rule"] for step in _logical_steps(lines) if step["fired"]))
