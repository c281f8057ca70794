package relcheck;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.parser.SqlParseException;

/** Speaks relcheck's adapter protocol for Apache Calcite. With --execute it answers with rows. */
public final class Adapter {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final int DEFAULT_MAX_FIRINGS = 12;

  private final RuleBook rules;
  private final boolean executes;
  private Catalog catalog;
  /** The query last compiled: one query is run on many databases in a row. */
  private Engine engine;
  private List<JsonNode> engineKey = List.of();

  private Adapter(RuleBook rules, boolean executes) {
    this.rules = rules;
    this.executes = executes;
  }

  public static void main(String[] args) throws IOException {
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    // Whatever a user's rule prints must not pass for an answer.
    System.setOut(System.err);
    System.setProperty("calcite.default.charset", "UTF-8");

    RuleBook rules;
    try {
      rules = new RuleBook(System.getenv().getOrDefault("RELCHECK_CALCITE_RULES", ""));
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
      return;
    }
    Adapter adapter = new Adapter(rules, List.of(args).contains("--execute"));
    out.println(adapter.hello());
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      JsonNode request = JSON.readTree(line);
      out.println(adapter.answer(request).put("id", request.get("id").asLong()));
    }
  }

  private ObjectNode hello() {
    String version = System.getProperty("relcheck.calcite.version", "");
    ObjectNode hello = JSON.createObjectNode().put("protocol", 1).put("dialect", "calcite");
    hello.put("name", ("Calcite " + version).trim() + (executes ? " engine" : ""));
    rules.names().forEach(hello.putArray("rules")::add);
    hello.putArray("features").add("listagg").add("argMin").add("pivot");
    hello.set("ruleDetails", RuleDetails.of(rules));
    return executes
        ? hello.put("executes", true)
        : hello.put("golden", "calcite").put("plainPlanner", "HepPlanner");
  }

  private ObjectNode answer(JsonNode request) {
    ObjectNode answer = JSON.createObjectNode();
    try {
      if (catalog == null || !catalog.describes(request)) {
        catalog = new Catalog(request);
        engineKey = List.of();
      }
      if (request.path("plain").asBoolean()) {
        return optimizePlainly(request);
      }
      return executes ? execute(request) : optimize(request);
    } catch (Declined e) {
      return answer.put("unsupported", e.getMessage());
    } catch (Stepper.RuleFailure e) {
      return answer.put("error", describe(e.getCause())).put("rule", e.rule);
    } catch (RuntimeException | AssertionError | StackOverflowError | LinkageError e) {
      return answer.put("error", describe(e));
    }
  }

  private Stepper rewrite(JsonNode request) {
    List<String> chosen = request.has("rules") ? strings(request.get("rules")) : rules.defaults();
    chosen.removeAll(strings(request.path("skipRules")));
    int maxFirings = request.path("options").path("maxfirings").asInt(DEFAULT_MAX_FIRINGS);
    Stepper stepper = new Stepper(translate(request.get("sql").asText()));
    stepper.run(rules.select(chosen), maxFirings);
    return stepper;
  }

  /** relcheck has accepted the query already, so what Calcite refuses is beyond it rather than wrong. */
  private RelNode translate(String sql) {
    try {
      return Translator.translate(sql, catalog);
    } catch (SqlParseException | CalciteContextException e) {
      throw new Declined(e.getMessage() == null ? describe(e) : firstLine(e.getMessage()));
    } catch (RuntimeException | AssertionError e) {
      throw new Declined("its translation from SQL threw " + describe(e));
    }
  }

  private ObjectNode optimize(JsonNode request) {
    Stepper stepper = rewrite(request);
    ObjectNode answer = JSON.createObjectNode().put("plan", stepper.text());
    ArrayNode fired = answer.putArray("rulesFired");
    stepper.steps().forEach(step -> fired.add(step.rule));
    if (request.path("steps").asBoolean()) {
      answer.putObject("initial").put("plan", stepper.initialText());
      ArrayNode steps = answer.putArray("steps");
      stepper.steps().forEach(step -> steps.addObject().put("rule", step.rule).put("plan", step.text));
    }
    return answer;
  }

  private ObjectNode optimizePlainly(JsonNode request) {
    RelNode initial = translate(request.get("sql").asText());
    ObjectNode answer = JSON.createObjectNode();
    answer.putObject("initial").put("plan", PlanText.of(initial));
    RelNode plan = PlainProgram.run(initial, strings(request.path("rules")), rules, DEFAULT_MAX_FIRINGS);
    return answer.put("plan", PlanText.of(plan));
  }

  private ObjectNode execute(JsonNode request) {
    ObjectNode answer = JSON.createObjectNode();
    List<JsonNode> key =
        Stream.of("sql", "rules", "skipRules", "options").map(request::path).collect(Collectors.toList());
    if (!key.equals(engineKey) || request.path("steps").asBoolean()) {
      Stepper stepper = rewrite(request);
      try {
        engine = new Engine(stepper.plan(), catalog);
      } catch (RuntimeException | AssertionError e) {
        throw new Declined("its engine cannot compile the plan: " + describe(e));
      }
      engineKey = key;
      ArrayNode fired = answer.put("explain", stepper.text()).putArray("rulesFired");
      stepper.steps().forEach(step -> fired.add(step.rule));
    }
    catalog.load(request.get("data"));
    engine.types().forEach(answer.putArray("types")::add);
    try {
      return answer.set("rows", JSON.valueToTree(engine.run()));
    } catch (RuntimeException | ExceptionInInitializerError | NoClassDefFoundError e) {
      return answer.put("dataError", describe(e));
    }
  }

  private static List<String> strings(JsonNode array) {
    List<String> strings = new ArrayList<>();
    array.forEach(item -> strings.add(item.asText()));
    return strings;
  }

  private static String describe(Throwable error) {
    Throwable cause = error;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String name = cause.getClass().getSimpleName();
    return cause.getMessage() == null ? name : name + ": " + firstLine(cause.getMessage());
  }

  private static String firstLine(String message) {
    return message.lines().findFirst().orElse("");
  }
}
