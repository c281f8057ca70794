package relcheck;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.schema.impl.AbstractSchema;

/** A request's tables, as a Calcite schema. */
final class Catalog {
  final CalciteSchema root = CalciteSchema.createRootSchema(false, false);
  /** Where an unqualified name is looked for after the root. */
  final Set<String> schemas = new LinkedHashSet<>();

  private final List<MemoryTable> tables = new ArrayList<>();
  private final JsonNode definitions;
  private final JsonNode dialect;

  Catalog(JsonNode request) {
    definitions = request.get("tables");
    dialect = request.get("dialect");
    for (JsonNode definition : definitions) {
      MemoryTable table = new MemoryTable(definition, dialect.asText().equals("calcite"));
      tables.add(table);
      schemaOf(definition).add(definition.get("name").asText(), table);
    }
  }

  boolean describes(JsonNode request) {
    return definitions.equals(request.get("tables")) && dialect.equals(request.get("dialect"));
  }

  void load(JsonNode data) {
    for (int i = 0; i < tables.size(); i++) {
      tables.get(i).load(data.path(i));
    }
  }

  private CalciteSchema schemaOf(JsonNode definition) {
    if (!definition.has("schema")) {
      return root;
    }
    String name = definition.get("schema").asText();
    return schemas.add(name) ? root.add(name, new AbstractSchema()) : root.getSubSchema(name, true);
  }
}
