package relcheck.pinot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Join;
import org.apache.pinot.calcite.rel.hint.PinotHintOptions.JoinHintOptions;
import org.apache.pinot.common.response.broker.ResultTable;
import org.apache.pinot.common.utils.DataSchema.ColumnDataType;
import org.apache.pinot.query.service.dispatch.QueryDispatcher;
import org.apache.pinot.segment.spi.ImmutableSegment;

/** Answers a request with the rows of Pinot's runtime. */
final class Engine {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final long LARGEST_EXACT_DOUBLE = 1L << 53;
  private static final int EXACT_DOUBLE_DIGITS = 15;

  private final Segments segments = new Segments();
  private final Servers servers = new Servers();
  /** The query last planned: one query is run on many databases in a row. */
  private List<JsonNode> plannedKey = List.of();
  private Query query;
  private Query.Planned planned;

  ObjectNode answer(JsonNode request, Cluster cluster, Steps steps) throws Exception {
    ObjectNode answer = JSON.objectNode();
    List<JsonNode> key = Stream.of("tables", "sql", "options", "rules", "skipRules").map(request::path).collect(Collectors.toList());
    if (!key.equals(plannedKey) || request.path("steps").asBoolean()) {
      plannedKey = List.of();
      query = new Query(request, cluster);
      planned = query.plan(steps);
      if (Plans.contains(planned.root.rel, node -> node instanceof Join && JoinHintOptions.useLookupJoinStrategy((Join) node))) {
        throw new Declined("a lookup join, which needs a dimension table");
      }
      plannedKey = key;
      answer.put("explain", PlanText.of(planned.root));
      steps.fired.stream().filter(Rules.SWITCHABLE::contains).forEach(answer.putArray("rulesFired")::add);
    }
    Map<String, ImmutableSegment> data;
    try {
      data = segments.load(query.cluster, request.get("data"), request.path("workers"));
    } catch (Segments.Unstorable e) {
      return answer.put("dataError", e.getMessage());
    }
    try {
      QueryDispatcher.QueryResult result = servers.run(query, planned.stages, data);
      if (result.getProcessingException() != null) {
        return answer.put("dataError", result.getProcessingException().getMessage().replaceFirst("^Received .*?: ", ""));
      }
      ResultTable table = result.getResultTable();
      Stream.of(table.getDataSchema().getColumnDataTypes()).map(Enum::name).forEach(answer.putArray("types")::add);
      return answer.set("rows", rowsOf(table));
    } catch (Exception e) {
      return answer.put("dataError", Failures.describe(e));
    }
  }

  private static ArrayNode rowsOf(ResultTable table) {
    ArrayNode rows = JSON.arrayNode();
    for (Object[] values : table.getRows()) {
      ArrayNode row = rows.addArray();
      for (int column = 0; column < values.length; column++) {
        row.add(jsonOf(values[column], table.getDataSchema().getColumnDataType(column)));
      }
    }
    return rows;
  }

  /** What a JSON number cannot carry goes as text. */
  private static JsonNode jsonOf(Object value, ColumnDataType type) {
    if (value == null) {
      return JSON.nullNode();
    }
    if (value.getClass().isArray()) {
      List<String> elements = new ArrayList<>();
      for (int index = 0; index < Array.getLength(value); index++) {
        elements.add(jsonOf(Array.get(value, index), type).asText(null));
      }
      return JSON.textNode(ArrayText.of(elements));
    }
    if (value instanceof Boolean) {
      return JSON.booleanNode((Boolean) value);
    }
    if (value instanceof Double || value instanceof Float) {
      return JSON.numberNode(((Number) value).doubleValue());
    }
    if (value instanceof Number) {
      long integer = ((Number) value).longValue();
      return -LARGEST_EXACT_DOUBLE < integer && integer < LARGEST_EXACT_DOUBLE ? JSON.numberNode(integer) : JSON.textNode(value.toString());
    }
    if (type == ColumnDataType.BIG_DECIMAL) {
      BigDecimal decimal = new BigDecimal(value.toString()).stripTrailingZeros();
      return decimal.precision() <= EXACT_DOUBLE_DIGITS ? JSON.numberNode(decimal.doubleValue()) : JSON.textNode(decimal.toPlainString());
    }
    return JSON.textNode(value.toString());
  }
}
