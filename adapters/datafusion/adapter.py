"""relcheck's adapter for DataFusion: it answers with rows, over one partition and over several."""

import json
import os
import re
import sys
from importlib.metadata import version

# One thread takes the partitions in the same order each time, so that a witness replays.
os.environ.setdefault("TOKIO_WORKER_THREADS", "1")

try:
    from differences import difference
    from engine import PARTITIONING, RULES, SWITCHES, Session
    from values import DataError, Message
except ImportError:
    sys.exit(f"{sys.executable} lacks datafusion. Run pip install datafusion, or set RELCHECK_PYTHON.")

OF_DATA = re.compile(
    r"overflow|divide by zero|cast error|can(no|')t cast|too large to store|out of range|more than one row"
    r"|negative (substring )?(length|number)|logarithm|parser error: error parsing",
    re.IGNORECASE,
)
FAULT = re.compile(r"internal error|panic", re.IGNORECASE)


def describe(request: Message, enabled: list[str]) -> Message:
    """A logical rule shows its own step. A switch has fired if the physical plan is another without it."""

    def plan_with(rules: list[str]) -> str | None:
        try:
            return Session(request, rules, PARTITIONING in rules).physical_plan()
        except Exception:
            return None

    def fired_among(group: list[str]) -> list[str]:
        if not group or plan_with([rule for rule in enabled if rule not in group]) == plan:
            return []
        half = len(group) // 2
        return fired_among(group[:half]) + fired_among(group[half:]) if half else group

    session = Session(request, enabled, PARTITIONING in enabled)
    plan = session.physical_plan()
    partitioned = [PARTITIONING] if PARTITIONING in enabled else []
    watched = request.get("watch", enabled)
    switched = fired_among([rule for rule in enabled if rule in SWITCHES and rule in watched])
    return {"explain": plan, "rulesFired": partitioned + session.logical_rules_fired() + switched}


def failure(request: Message, enabled: list[str], error: BaseException) -> Message:
    message = " ".join(str(error).partition("This issue was likely caused")[0].split())
    if isinstance(error, DataError) or OF_DATA.search(message):
        return {"dataError": message}
    if enabled != RULES:
        # Some rules do what the executor cannot, such as turning subqueries into joins.
        return {"unsupported": f"it fails without some of its rules: {message}"}
    try:
        Session({**request, "data": None}, enabled, several=False).physical_plan()
    except Exception:
        return {"unsupported": message}
    return {
        "error"
        if FAULT.search(message) or "not implemented" not in message.lower()
        else "unsupported": message
    }


def answer(request: Message) -> Message:
    chosen = request.get("rules", RULES)
    for rule in [*chosen, *request["skipRules"]]:
        if rule not in RULES:
            return {"error": f"there is no rule named {rule}"}
    if reason := difference(request):
        return {"unsupported": reason}
    enabled = [rule for rule in RULES if rule in chosen and rule not in request["skipRules"]]
    described: Message = {}
    try:
        if request["steps"]:
            described = describe(request, enabled)
        rows = Session(request, enabled, several=False).rows()
        others = [Session(request, enabled, several=True).rows()] if PARTITIONING in enabled else []
    except KeyboardInterrupt:
        raise
    # A panic in Rust is no Exception.
    except BaseException as error:
        return {**described, **failure(request, enabled, error)}
    return {**described, "rows": rows, "otherRows": others}


hello = {"protocol": 1, "name": f"DataFusion {version('datafusion')}", "dialect": "standard"}
print(json.dumps({**hello, "executes": True, "batches": True, "watches": True, "rules": RULES}), flush=True)
for line in sys.stdin.buffer:
    request = json.loads(line)
    for database in request.get("databases", [{}]):
        print(json.dumps({"id": request["id"], **answer({**request, **database})}), flush=True)
