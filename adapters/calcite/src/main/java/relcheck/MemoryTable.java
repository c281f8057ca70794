package relcheck;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.util.ImmutableBitSet;

/** A table with the declared types, nullability and keys, whose rows each request replaces. */
public final class MemoryTable extends AbstractTable implements ScannableTable {
  /** An estimate for cost models. It says nothing of the rows loaded, so no rule can rely on it. */
  private static final double ROW_COUNT = 100;

  private final JsonNode columns;
  private final List<ImmutableBitSet> keys = new ArrayList<>();
  private List<Object[]> rows = List.of();

  /** Calcite takes a key to hold at most one NULL, so a nullable one counts only if {@code nullsCollide}. */
  MemoryTable(JsonNode definition, boolean nullsCollide) {
    columns = definition.get("columns");
    for (JsonNode key : definition.get("keys")) {
      ImmutableBitSet.Builder positions = ImmutableBitSet.builder();
      boolean nullable = false;
      for (JsonNode position : key) {
        positions.set(position.asInt());
        nullable |= columns.get(position.asInt()).get("nullable").asBoolean();
      }
      if (nullsCollide || !nullable) {
        keys.add(positions.build());
      }
    }
  }

  void load(JsonNode data) {
    rows = new ArrayList<>();
    for (JsonNode row : data) {
      Object[] values = new Object[columns.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = ColumnType.parse(columns.get(i).get("type").asText()).fromJson(row.get(i));
      }
      rows.add(values);
    }
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory factory) {
    RelDataTypeFactory.Builder row = factory.builder();
    for (JsonNode column : columns) {
      RelDataType type = ColumnType.parse(column.get("type").asText()).create(factory);
      row.add(column.get("name").asText(), type).nullable(column.get("nullable").asBoolean());
    }
    return row.build();
  }

  @Override
  public Statistic getStatistic() {
    return Statistics.of(ROW_COUNT, keys);
  }

  @Override
  public Enumerable<Object[]> scan(DataContext context) {
    return Linq4j.asEnumerable(rows);
  }
}
