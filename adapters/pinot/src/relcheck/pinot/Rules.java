package relcheck.pinot;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.pinot.calcite.rel.rules.PinotQueryRuleSets;
import org.apache.pinot.spi.utils.CommonConstants.Broker;
import org.apache.pinot.spi.utils.CommonConstants.Broker.Request.QueryOptionKey;

/** The rules that a query's options can switch on and off. */
final class Rules {
  static final List<String> SWITCHABLE =
      Stream.of(
              PinotQueryRuleSets.BASIC_RULES,
              PinotQueryRuleSets.FILTER_PUSHDOWN_RULES,
              PinotQueryRuleSets.PROJECT_PUSHDOWN_RULES,
              PinotQueryRuleSets.PRUNE_RULES)
          .flatMap(List::stream)
          .map(Object::toString)
          .distinct()
          .collect(Collectors.toList());
  static final List<String> OFF_BY_DEFAULT =
      SWITCHABLE.stream().filter(Broker.DEFAULT_DISABLED_RULES::contains).collect(Collectors.toList());

  private Rules() {}

  /** Adds the request's choice of rules to those that its options name. */
  static void choose(JsonNode request, Map<String, String> options) {
    add(options, QueryOptionKey.USE_PLANNER_RULES, request.path("rules"));
    add(options, QueryOptionKey.SKIP_PLANNER_RULES, request.path("skipRules"));
  }

  private static void add(Map<String, String> options, String option, JsonNode rules) {
    Set<String> names = new LinkedHashSet<>();
    rules.forEach(rule -> names.add(rule.asText()));
    if (!names.isEmpty()) {
      options.merge(option, String.join(",", names), (own, chosen) -> own + "," + chosen);
    }
  }
}
