"""Where DataFusion means something else than PostgreSQL, by design, and no setting changes it.

The adapter has only the query's text and its tables' types, so it declines more than it must.
"""

import re

from values import Message

# Patterns over the query in upper case, followed by the types of the columns that it names.
DECIMAL = r"\bDECIMAL\b|\bNUMERIC\b|\d\.\d"
FLOAT = r"\b(DOUBLE|REAL|FLOAT\d?)\b|\b(AVG|VAR_\w+|VARIANCE|STDDEV\w*|POWER|SQRT|LN|EXP|LOG\w*)\("
# But for a cast of NULL or of one digit, which have no fraction to drop.
TO_INTEGER = r"(?<!NULL)(?<!\(\d)( AS |::)(SMALLINT|INT|INTEGER|BIGINT)\b"
TO_TEXT = r"(?<!NULL)( AS |::)(VARCHAR|TEXT|CHARACTER VARYING)\b|\|\||\bCONCAT"

# Each applies if the query has all of its patterns.
DIFFERENCES = {
    "a cast to an integer beside fractions, which DataFusion truncates": [TO_INTEGER, f"{DECIMAL}|{FLOAT}"],
    "a quotient of decimals, which DataFusion cuts to four more digits": [r"/|\bAVG\(", DECIMAL],
    "division beside SUM of BIGINT or EXTRACT, which are integers in DataFusion": [
        "/",
        r"\bSUM\([^;]*BIGINT|BIGINT[^;]*\bSUM\(|\b(EXTRACT|DATE_PART)\(",
    ],
    "a cast to short text, which DataFusion does not cut": [
        r"(?<!NULL)( AS |::)(VARCHAR|CHARACTER VARYING) ?\(\d\)"
    ],
    "CHAR, which DataFusion does not pad": [r"\b(BP)?CHAR(ACTER)?\b(?! VARYING)"],
    "a float or a timestamp beside a conversion to text, which DataFusion writes in its own way": [
        TO_TEXT,
        f"{FLOAT}|TIMESTAMP",
    ],
    "ROUND beside floats, whose ties DataFusion rounds away from zero": [r"\bROUND\(", FLOAT],
    "a fraction of a second from EXTRACT, which DataFusion drops": [r"\bEXTRACT\( ?(SECOND|EPOCH)"],
    "a step of less than a day beside a DATE, which stays one in DataFusion": [
        r"\bINTERVAL '[^']*(' )?(HOUR|MINUTE|SECOND)",
        r"\bDATE\b",
    ],
    "UPPER or LOWER beside text that is not ASCII, which DataFusion may lengthen": [
        r"\b(UPPER|LOWER)\(",
        r"[^\x00-\x7f]",
    ],
    "row values, which DataFusion compares as structs": [
        r"(?<!\w)\([^()]*,[^()]*\) ?(=|<>|!=|<=?|>=?|(NOT )?IN) ?\((?!SELECT)|\bROW\("
    ],
}


def difference(request: Message) -> str | None:
    """Why DataFusion's answer may rightly differ from relcheck's, if it may."""
    sql = " ".join(request["sql"].upper().split())
    selects_all = re.search(r"(SELECT|DISTINCT|,|\.) ?\*", sql) is not None
    words = set(re.findall(r"\w+", sql))
    types = [
        column["type"]
        for table in request["tables"]
        if table["name"].upper() in sql
        for column in table["columns"]
        if selects_all or words.issuperset(re.findall(r"\w+", column["name"].upper()))
    ]
    text = " ".join([sql, *types])
    return next(
        (why for why, patterns in DIFFERENCES.items() if all(re.search(p, text) for p in patterns)), None
    )
