package relcheck.pinot;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.calcite.sql.SqlExplainFormat;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.pinot.common.version.PinotVersion;
import org.apache.pinot.query.planner.PlannerUtils;

/** Speaks relcheck's adapter protocol for Apache Pinot's multi-stage engine. With --execute it answers with rows. */
public final class Adapter {
  private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final String UNFIT =
      "Set RELCHECK_PINOT_CLASSPATH to all the jars and class folders of one Pinot, version 1.5 or later.";

  /** Null when the answers are plans. */
  private final Engine engine;
  private JsonNode tables;
  private Cluster cluster;

  private Adapter(boolean executes) {
    Query.requireSteps();
    engine = executes ? new Engine() : null;
  }

  public static void main(String[] args) throws IOException {
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    // Whatever Pinot logs must not pass for an answer.
    System.setOut(System.err);
    // This throws unless the host's name resolves. Pinot would then probe a public address to learn its own.
    InetAddress.getLocalHost();
    try {
      Adapter adapter = new Adapter(List.of(args).contains("--execute"));
      out.println(adapter.hello());
      BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        JsonNode request = JSON.readTree(line);
        out.println(adapter.answer(request).put("id", request.get("id").asLong()));
      }
    } catch (LinkageError e) {
      System.err.println(Failures.describe(e) + "\n" + UNFIT);
      System.exit(2);
    }
    // The servers' threads would keep the process alive.
    System.exit(0);
  }

  private ObjectNode hello() {
    ObjectNode hello = JSON.createObjectNode().put("protocol", 1);
    hello.put("name", "Pinot " + PinotVersion.VERSION + (engine == null ? "" : " engine"));
    hello.put("dialect", "pinot").put("storage", "pinot");
    Rules.SWITCHABLE.forEach(hello.putArray("rules")::add);
    Rules.OFF_BY_DEFAULT.forEach(hello.putArray("optionalRules")::add);
    return engine == null ? hello.put("golden", "pinot") : hello.put("executes", true);
  }

  private ObjectNode answer(JsonNode request) {
    ObjectNode failure = JSON.createObjectNode();
    Steps steps = new Steps(engine == null && request.path("steps").asBoolean());
    try {
      if (!request.get("tables").equals(tables)) {
        cluster = new Cluster(request.get("tables"), engine != null);
        tables = request.get("tables");
      }
      return engine == null ? plan(request, steps) : engine.answer(request, cluster, steps);
    } catch (Exception | AssertionError | StackOverflowError e) {
      Throwable cause = Failures.rootCause(e);
      if (cause instanceof Declined) {
        return failure.put("unsupported", cause.getMessage());
      }
      if (cause instanceof LinkageError || cause instanceof ClassNotFoundException) {
        return failure.put("error", Failures.describe(e) + ". " + UNFIT);
      }
      if (Failures.isCrash(e) && steps.running() != null) {
        return failure.put("error", Failures.describe(e)).put("rule", steps.running());
      }
      // Pinot's golden files match an expected error with the message of the root cause.
      return failure.put("rejected", Failures.isCrash(e) || cause.getMessage() == null ? Failures.describe(e) : cause.getMessage());
    }
  }

  private ObjectNode plan(JsonNode request, Steps steps) {
    Query query = new Query(request, cluster);
    Query.Planned planned = query.plan(steps);
    ObjectNode answer = JSON.createObjectNode().put("plan", PlanText.of(planned.root));
    steps.fired.forEach(answer.putArray("rulesFired")::add);
    answer.put(
        "golden",
        request.hasNonNull("explain")
            ? query.explain(request.get("explain").asText())
            : PlannerUtils.explainPlan(planned.root.rel, SqlExplainFormat.TEXT, SqlExplainLevel.EXPPLAN_ATTRIBUTES));
    if (request.path("steps").asBoolean()) {
      ArrayNode wireSteps = answer.putArray("steps");
      steps.texts(query, planned.root).forEach(step -> wireSteps.addObject().put("rule", step[0]).put("plan", step[1]));
    }
    return answer;
  }
}
