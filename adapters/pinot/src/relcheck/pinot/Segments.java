package relcheck.pinot;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;
import org.apache.pinot.segment.local.indexsegment.immutable.ImmutableSegmentLoader;
import org.apache.pinot.segment.local.segment.creator.impl.SegmentIndexCreationDriverImpl;
import org.apache.pinot.segment.local.segment.readers.GenericRowRecordReader;
import org.apache.pinot.segment.spi.ImmutableSegment;
import org.apache.pinot.segment.spi.creator.SegmentGeneratorConfig;
import org.apache.pinot.segment.spi.partition.PartitionFunctionFactory;
import org.apache.pinot.spi.data.FieldSpec;
import org.apache.pinot.spi.data.readers.GenericRow;
import org.apache.pinot.spi.utils.BytesUtils;
import org.apache.pinot.spi.utils.ReadMode;

/** Builds Pinot's segments from the rows of a request. */
final class Segments {
  /** A search changes few rows at a time, and building is most of the cost of a run. */
  private static final int KEPT = 256;

  private final Map<List<Object>, ImmutableSegment> recent = new LinkedHashMap<>(KEPT, 0.75f, true);

  /** A value that a segment would hold as another one. */
  static final class Unstorable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unstorable(FieldSpec field, String value) {
      super("the column " + field.getName() + " cannot hold " + value);
    }
  }

  /** The segments that hold rows, by name. They last until the next call. */
  Map<String, ImmutableSegment> load(Cluster cluster, JsonNode data, JsonNode workers) throws Exception {
    for (Iterator<ImmutableSegment> oldest = recent.values().iterator(); recent.size() > KEPT; oldest.remove()) {
      oldest.next().destroy();
    }
    Map<String, ImmutableSegment> loaded = new HashMap<>();
    for (int position = 0; position < cluster.tables.size(); position++) {
      Table table = cluster.tables.get(position);
      for (Map.Entry<Integer, List<JsonNode>> part : split(table, data.path(position), workers.path(position)).entrySet()) {
        String name = table.segments.get(part.getKey());
        List<Object> key = List.of(name, table.fields, part.getValue());
        if (!recent.containsKey(key)) {
          recent.put(key, build(table, name, part.getValue()));
        }
        loaded.put(name, recent.get(key));
      }
    }
    return loaded;
  }

  private static Map<Integer, List<JsonNode>> split(Table table, JsonNode rows, JsonNode workers) {
    Map<Integer, List<JsonNode>> parts = new TreeMap<>();
    for (int row = 0; row < rows.size(); row++) {
      int segment =
          table.partitionColumn == null
              ? workers.path(row).asInt(row) % table.segments.size()
              : partitionOf(table, rows.get(row));
      parts.computeIfAbsent(segment, absent -> new ArrayList<>()).add(rows.get(row));
    }
    return parts;
  }

  /** As Pinot finds a segment's partition: from the text of the stored value, which for NULL is the default. */
  private static int partitionOf(Table table, JsonNode row) {
    FieldSpec column = table.partitionColumn;
    Object value = valueOf(table, column, row.get(table.fields.indexOf(column)));
    Object stored = value == null ? column.getDefaultNullValue() : value;
    String text = stored instanceof BigDecimal ? ((BigDecimal) stored).toPlainString()
        : stored instanceof byte[] ? BytesUtils.toHexString((byte[]) stored) : stored.toString();
    return PartitionFunctionFactory.getPartitionFunction(table.partitionFunction, table.partitions, null).getPartition(text);
  }

  private static ImmutableSegment build(Table table, String name, List<JsonNode> rows) throws Exception {
    List<GenericRow> records = new ArrayList<>();
    for (JsonNode row : rows) {
      GenericRow record = new GenericRow();
      for (int position = 0; position < table.fields.size(); position++) {
        FieldSpec field = table.fields.get(position);
        record.putValue(field.getName(), valueOf(table, field, row.get(position)));
      }
      records.add(record);
    }
    File folder = Files.createTempDirectory("relcheck-segment").toFile();
    try {
      SegmentGeneratorConfig config = new SegmentGeneratorConfig(table.config, table.schema);
      config.setOutDir(folder.getPath());
      config.setSegmentName(name);
      SegmentIndexCreationDriverImpl driver = new SegmentIndexCreationDriverImpl();
      driver.init(config, new GenericRowRecordReader(records));
      driver.build();
      // Read into memory, so that the files can go at once: the process is usually ended by a signal.
      return ImmutableSegmentLoader.load(driver.getOutputDirectory(), ReadMode.heap);
    } finally {
      FileUtils.deleteQuietly(folder);
    }
  }

  /** The value in the form that Pinot stores. */
  private static Object valueOf(Table table, FieldSpec field, JsonNode value) {
    if (value.isNull() || table.foreignTypes.containsKey(field.getName())) {
      return null;
    }
    if (field.isSingleValueField()) {
      return storedOf(field, value.asText());
    }
    List<String> elements = ArrayText.elementsOf(value.asText());
    if (elements.isEmpty() || elements.contains(null)) {
      throw new Unstorable(field, "an empty array, or a NULL in an array");
    }
    return elements.stream().map(element -> storedOf(field, element)).toArray();
  }

  private static Object storedOf(FieldSpec field, String text) {
    switch (field.getDataType()) {
      case BOOLEAN:
        return text.equals("true") || text.equals("t") ? 1 : 0;
      case TIMESTAMP:
        return Timestamp.valueOf(text).getTime();
      case BIG_DECIMAL:
        return new BigDecimal(new BigDecimal(text).stripTrailingZeros().toPlainString());
      case BYTES:
        return BytesUtils.toBytes(text.replaceFirst("^\\\\x", ""));
      default:
        return field.getDataType().convert(text);
    }
  }
}
