package relcheck.pinot;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.pinot.spi.config.table.TableConfig;
import org.apache.pinot.spi.config.table.TableType;
import org.apache.pinot.spi.data.DimensionFieldSpec;
import org.apache.pinot.spi.data.FieldSpec;
import org.apache.pinot.spi.data.FieldSpec.DataType;
import org.apache.pinot.spi.data.Schema;
import org.apache.pinot.spi.utils.builder.TableConfigBuilder;

/** One of a request's tables as an offline table of Pinot's: its schema, and its segments. */
final class Table {
  /** A table of one bucket still declares partitions, though only one server has segments of it. */
  private static final int ONE_SERVER_PARTITIONS = 4;
  /** relcheck names a colocate group after its partition function, as in {@code murmur(4)}. */
  private static final Pattern GROUP = Pattern.compile("(\\w)(\\w*)\\(\\d+\\)");
  /** For the tables that a hint has placed without naming a function. */
  private static final String UNNAMED_FUNCTION = "Murmur3";
  private static final Pattern ARRAY = Pattern.compile("ARRAY<(.*)>|(.*?)(?: ARRAY|\\[])");

  final String name;
  final Schema schema = new Schema();
  final TableConfig config;
  /** In the order of a row's values. */
  final List<FieldSpec> fields = new ArrayList<>();
  /** The type of each column that Pinot has no type for. A stand-in keeps such a column's position. */
  final Map<String, String> foreignTypes = new LinkedHashMap<>();
  /** Null if the table is not partitioned. */
  final FieldSpec partitionColumn;
  final String partitionFunction;
  final int partitions;
  /** One for each server, or for each of the first partitions. */
  final List<String> segments = new ArrayList<>();
  private final boolean onOneServer;

  Table(JsonNode table, boolean holdsRows) {
    name = table.get("name").asText();
    schema.setSchemaName(name);
    schema.setEnableColumnBasedNullHandling(true);
    table.get("columns").forEach(this::addColumn);
    config = new TableConfigBuilder(TableType.OFFLINE).setTableName(name).setNullHandlingEnabled(true).build();

    JsonNode placement = table.path("placement");
    boolean partitioned = placement.path("columns").size() == 1;
    int buckets = placement.path("buckets").asInt();
    onOneServer = buckets == 1;
    partitionColumn = partitioned ? fields.get(placement.get("columns").get(0).asInt()) : null;
    Matcher group = GROUP.matcher(placement.path("group").asText());
    partitionFunction = group.matches() ? group.group(1).toUpperCase(Locale.ROOT) + group.group(2) : UNNAMED_FUNCTION;
    partitions = onOneServer ? ONE_SERVER_PARTITIONS : buckets;
    // Pinot's golden files give such a table a single segment. Real rows need one for each partition.
    int count = !partitioned ? Cluster.SERVERS : onOneServer && !holdsRows ? 1 : partitions;
    for (int segment = 0; segment < count; segment++) {
      segments.add(name + "_" + segment);
    }
  }

  String nameWithType() {
    return config.getTableName();
  }

  List<String> segmentsOf(int partition) {
    return partition < segments.size() ? List.of(segments.get(partition)) : List.of();
  }

  /** The server that the broker routes a segment to. */
  int serverOf(int segment) {
    return onOneServer ? 0 : segment % Cluster.SERVERS;
  }

  private void addColumn(JsonNode column) {
    String columnName = column.get("name").asText();
    String type = column.get("type").asText();
    Matcher array = ARRAY.matcher(type);
    boolean multiValue = array.matches();
    DataType dataType = dataTypeOf(!multiValue ? type : array.group(array.group(1) == null ? 2 : 1));
    if (dataType == null) {
      foreignTypes.put(columnName, type);
    }
    FieldSpec field = new DimensionFieldSpec(columnName, dataType == null ? DataType.STRING : dataType, !multiValue);
    field.setNotNull(!column.get("nullable").asBoolean());
    fields.add(field);
    schema.addField(field);
  }

  private static DataType dataTypeOf(String type) {
    switch (type.replaceAll("\\([\\d, ]*\\)", "")) {
      case "BOOLEAN":
        return DataType.BOOLEAN;
      case "TINYINT":
      case "SMALLINT":
      case "INTEGER":
        return DataType.INT;
      case "BIGINT":
        return DataType.LONG;
      case "REAL":
        return DataType.FLOAT;
      case "DOUBLE":
      case "DOUBLE PRECISION":
        return DataType.DOUBLE;
      case "DECIMAL":
        return DataType.BIG_DECIMAL;
      case "VARCHAR":
      case "TEXT":
        return DataType.STRING;
      case "TIMESTAMP":
        return DataType.TIMESTAMP;
      case "VARBINARY":
        return DataType.BYTES;
      default:
        return null;
    }
  }
}
