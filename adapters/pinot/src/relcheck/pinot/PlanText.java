package relcheck.pinot;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.externalize.RelWriterImpl;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.util.Pair;

/** Pinot's EXPLAIN text, with what that text hides and a check needs. */
final class PlanText {
  private PlanText() {}

  static String of(RelRoot root) {
    StringWriter text = new StringWriter();
    root.rel.explain(
        new RelWriterImpl(new PrintWriter(text), SqlExplainLevel.EXPPLAN_ATTRIBUTES, false) {
          @Override
          protected void explain_(RelNode node, List<Pair<String, Object>> attributes) {
            List<Pair<String, Object>> shown = new ArrayList<>(attributes);
            if (node instanceof Values) {
              shown.add(0, Pair.of("type", node.getRowType()));
            }
            super.explain_(node, shown);
          }
        });
    return "Execution Plan\n" + withResultFields(root, text.toString().replace(System.lineSeparator(), "\n"));
  }

  /** The broker returns only some of the root's columns, which EXPLAIN does not show. */
  private static String withResultFields(RelRoot root, String plan) {
    if (root.isRefTrivial()) {
      return plan;
    }
    String fields = root.fields.stream().map(field -> "$f" + field.getKey() + "=[$" + field.getKey() + "]").collect(Collectors.joining(", "));
    return "LogicalProject(" + fields + ")\n" + plan.replaceAll("(?m)^(?=.)", "  ");
  }
}
