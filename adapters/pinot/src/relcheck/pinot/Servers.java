package relcheck.pinot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.pinot.common.datatable.StatMap;
import org.apache.pinot.core.data.manager.InstanceDataManager;
import org.apache.pinot.core.data.manager.offline.ImmutableSegmentDataManager;
import org.apache.pinot.query.mailbox.MailboxService;
import org.apache.pinot.query.mailbox.SendingMailbox;
import org.apache.pinot.query.planner.physical.DispatchablePlanFragment;
import org.apache.pinot.query.planner.physical.DispatchableSubPlan;
import org.apache.pinot.query.planner.plannode.PlanNode;
import org.apache.pinot.query.planner.serde.PlanNodeDeserializer;
import org.apache.pinot.query.planner.serde.PlanNodeSerializer;
import org.apache.pinot.query.routing.QueryServerInstance;
import org.apache.pinot.query.routing.StageMetadata;
import org.apache.pinot.query.routing.StagePlan;
import org.apache.pinot.query.routing.WorkerMetadata;
import org.apache.pinot.query.runtime.QueryRunner;
import org.apache.pinot.query.runtime.operator.MailboxSendOperator;
import org.apache.pinot.query.service.dispatch.QueryDispatcher;
import org.apache.pinot.segment.local.data.manager.TableDataManager;
import org.apache.pinot.segment.spi.ImmutableSegment;
import org.apache.pinot.segment.spi.IndexSegment;
import org.apache.pinot.segment.spi.SegmentContext;
import org.apache.pinot.spi.accounting.ThreadAccountantUtils;
import org.apache.pinot.spi.config.instance.InstanceType;
import org.apache.pinot.spi.env.PinotConfiguration;
import org.apache.pinot.spi.query.QueryExecutionContext;
import org.apache.pinot.spi.query.QueryThreadContext;
import org.apache.pinot.spi.utils.CommonConstants.Broker.Request.QueryOptionKey;
import org.apache.pinot.spi.utils.CommonConstants.MultiStageQueryRunner;
import org.apache.pinot.spi.utils.CommonConstants.Query.Request.MetadataKeys;

/** Pinot's runtime: its servers and the broker's last stage, in this process and without a socket. */
final class Servers {
  private static final long TIMEOUT_MS = 30_000;

  /** Shared by all, and never started, since it would then listen on every interface. */
  private final MailboxService mailboxes =
      new MailboxService(Cluster.HOST, Cluster.BROKER_PORT, InstanceType.SERVER, new PinotConfiguration()) {
        @Override
        public SendingMailbox getSendingMailbox(
            String host, int port, String id, long deadlineMs, StatMap<MailboxSendOperator.StatKey> stats) {
          // A mailbox at the service's own address is one in memory.
          return super.getSendingMailbox(getHostname(), getPort(), id, deadlineMs, stats);
        }
      };

  private final Map<Integer, QueryRunner> runnersByPort = new HashMap<>();
  private volatile Cluster cluster;
  private volatile Map<String, ImmutableSegment> segments;
  private long requestId;

  QueryDispatcher.QueryResult run(Query query, DispatchableSubPlan plan, Map<String, ImmutableSegment> data) throws Exception {
    cluster = query.cluster;
    segments = data;
    Map<String, String> metadata = new HashMap<>(query.options);
    metadata.put(MetadataKeys.REQUEST_ID, Long.toString(++requestId));
    metadata.put(MetadataKeys.CORRELATION_ID, Long.toString(requestId));
    metadata.put(QueryOptionKey.TIMEOUT_MS, Long.toString(TIMEOUT_MS));
    metadata.put(QueryOptionKey.EXTRA_PASSIVE_TIMEOUT_MS, "0");

    List<CompletableFuture<Void>> submitted = new ArrayList<>();
    for (DispatchablePlanFragment stage : plan.getQueryStagesWithoutRoot()) {
      stage.getServerInstanceToWorkerIdMap().forEach((server, workers) -> submitted.addAll(submit(stage, server, workers, metadata)));
    }
    QueryDispatcher.QueryResult result;
    try (QueryThreadContext context = contextOf(0, 0, metadata)) {
      result = QueryDispatcher.runReducer(plan, query.options, mailboxes);
    }
    CompletableFuture.allOf(submitted.toArray(new CompletableFuture<?>[0])).get(TIMEOUT_MS, TimeUnit.MILLISECONDS);
    return result;
  }

  private List<CompletableFuture<Void>> submit(
      DispatchablePlanFragment stage, QueryServerInstance server, List<Integer> workerIds, Map<String, String> metadata) {
    int stageId = stage.getPlanFragment().getFragmentId();
    List<WorkerMetadata> workers = workerIds.stream().map(stage.getWorkerMetadataList()::get).collect(Collectors.toList());
    // A server gets its plan over the wire, and so has only what is serialized.
    PlanNode root = PlanNodeDeserializer.process(PlanNodeSerializer.process(stage.getPlanFragment().getFragmentRoot()));
    StagePlan plan = new StagePlan(root, new StageMetadata(stageId, workers, stage.getCustomProperties()));
    QueryRunner runner = runnersByPort.computeIfAbsent(server.getQueryServicePort(), this::newRunner);
    List<CompletableFuture<Void>> submitted = new ArrayList<>();
    for (WorkerMetadata worker : workers) {
      try (QueryThreadContext context = contextOf(stageId, worker.getWorkerId(), metadata)) {
        submitted.add(runner.processQuery(worker, plan, metadata));
      }
    }
    return submitted;
  }

  private static QueryThreadContext contextOf(int stage, int worker, Map<String, String> metadata) {
    return QueryThreadContext.open(
        QueryExecutionContext.forMseServerRequest(metadata, Cluster.HOST),
        new QueryThreadContext.MseWorkerInfo(stage, worker),
        ThreadAccountantUtils.getNoOpAccountant());
  }

  private QueryRunner newRunner(int port) {
    String id = "Server_" + Cluster.HOST + "_" + port;
    InstanceDataManager data =
        new Stub<>(InstanceDataManager.class)
            .on("getInstanceId", arguments -> id)
            .on("getTableDataManager", arguments -> tableData(cluster.table((String) arguments[0]), segments))
            .build();
    Map<String, Object> config =
        Map.of(MultiStageQueryRunner.KEY_OF_QUERY_RUNNER_HOSTNAME, Cluster.HOST, MultiStageQueryRunner.KEY_OF_QUERY_RUNNER_PORT, port);
    QueryRunner runner = new QueryRunner();
    runner.init(new PinotConfiguration(config), id, data, null, () -> false, () -> false, mailboxes);
    return runner;
  }

  /** A segment without rows is not there, as if it had been pruned. */
  private static TableDataManager tableData(Table table, Map<String, ImmutableSegment> segments) {
    return new Stub<>(TableDataManager.class)
        .on("getTableName", arguments -> table.nameWithType())
        .on("getCachedTableConfigAndSchema", arguments -> Pair.of(table.config, table.schema))
        .on("acquireSegments", arguments ->
            ((List<?>) arguments[0]).stream().map(segments::get).filter(Objects::nonNull)
                .map(ImmutableSegmentDataManager::new).collect(Collectors.toList()))
        .on("getSegmentContexts", arguments ->
            ((List<?>) arguments[0]).stream().map(segment -> new SegmentContext((IndexSegment) segment)).collect(Collectors.toList()))
        .build();
  }
}
