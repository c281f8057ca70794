package relcheck.pinot;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.helix.model.InstanceConfig;
import org.apache.pinot.common.config.provider.TableCache;
import org.apache.pinot.common.request.BrokerRequest;
import org.apache.pinot.core.routing.RoutingManager;
import org.apache.pinot.core.routing.RoutingTable;
import org.apache.pinot.core.routing.SegmentsToQuery;
import org.apache.pinot.core.routing.TablePartitionInfo;
import org.apache.pinot.core.routing.TablePartitionReplicatedServersInfo;
import org.apache.pinot.core.routing.TablePartitionReplicatedServersInfo.PartitionInfo;
import org.apache.pinot.core.transport.ServerInstance;
import org.apache.pinot.query.routing.WorkerManager;
import org.apache.pinot.spi.utils.CommonConstants.Helix;
import org.apache.pinot.spi.utils.builder.TableNameBuilder;

/**
 * What a broker knows of the tables and servers. The addresses are only names: they are those that
 * Pinot's golden files print, and nothing listens on them.
 */
final class Cluster {
  static final int SERVERS = 2;
  static final String HOST = "localhost";
  static final int BROKER_PORT = SERVERS + 1;

  /** In the request's order. */
  final List<Table> tables = new ArrayList<>();
  private final Map<String, Table> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<ServerInstance> servers = new ArrayList<>();

  Cluster(JsonNode wireTables, boolean holdsRows) {
    for (JsonNode wireTable : wireTables) {
      Table table = new Table(wireTable, holdsRows);
      if (byName.put(table.name, table) != null) {
        throw new Declined("two tables named " + table.name);
      }
      tables.add(table);
    }
    for (int port = 1; port <= SERVERS; port++) {
      servers.add(serverAt(port));
    }
  }

  /** Null if there is none. The name may end in a table type. */
  Table table(String name) {
    return name.endsWith("_REALTIME") ? null : byName.get(TableNameBuilder.extractRawTableName(name));
  }

  TableCache tableCache() {
    Map<String, String> names = new LinkedHashMap<>();
    tables.forEach(table -> List.of(table.name, table.nameWithType()).forEach(name -> names.put(name, name)));
    return new Stub<>(TableCache.class)
        .on("getTableNameMap", arguments -> names)
        .on("getActualTableName", arguments -> actualName((String) arguments[0]))
        .on("getSchema", ofTable(table -> table.schema))
        .on("getTableConfig", ofTable(table -> table.config))
        .build();
  }

  WorkerManager workerManager() {
    Map<String, ServerInstance> byId = new LinkedHashMap<>();
    servers.forEach(server -> byId.put(server.getInstanceId(), server));
    RoutingManager routing =
        new Stub<>(RoutingManager.class)
            .on("getEnabledServerInstanceMap", arguments -> byId)
            .on("getServingInstances", arguments -> byId.keySet())
            .on("routingExists", arguments -> table((String) arguments[0]) != null)
            .on("getRoutingTable", ofTable(this::routingTable))
            .on("getSegments", ofTable(table -> table.segments))
            .on("getTablePartitionInfo", ofTable(Cluster::partitions))
            .on("getTablePartitionReplicatedServersInfo", ofTable(this::partitionServers))
            .build();
    return new WorkerManager("Broker_" + HOST, HOST, BROKER_PORT, routing);
  }

  private String actualName(String name) {
    Table table = table(name);
    return table == null ? null : TableNameBuilder.isTableResource(name) ? table.nameWithType() : table.name;
  }

  /** The first argument names the table, or is a request that does. */
  private Function<Object[], Object> ofTable(Function<Table, Object> answer) {
    return arguments -> {
      Object first = arguments[0];
      Table table =
          table(first instanceof BrokerRequest ? ((BrokerRequest) first).getPinotQuery().getDataSource().getTableName() : (String) first);
      return table == null ? null : answer.apply(table);
    };
  }

  private RoutingTable routingTable(Table table) {
    Map<ServerInstance, SegmentsToQuery> routes = new LinkedHashMap<>();
    for (int segment = 0; segment < table.segments.size(); segment++) {
      routes
          .computeIfAbsent(servers.get(table.serverOf(segment)), server -> new SegmentsToQuery(new ArrayList<>(), null))
          .getSegments()
          .add(table.segments.get(segment));
    }
    return new RoutingTable(routes, List.of(), 0);
  }

  private static TablePartitionInfo partitions(Table table) {
    if (table.partitionColumn == null) {
      return null;
    }
    List<List<String>> segments = IntStream.range(0, table.partitions).mapToObj(table::segmentsOf).collect(Collectors.toList());
    return new TablePartitionInfo(
        table.nameWithType(), table.partitionColumn.getName(), table.partitionFunction, segments.size(), segments, List.of());
  }

  /** Every server can read every segment. Each is named for a run of partitions, as in Pinot's golden files. */
  private TablePartitionReplicatedServersInfo partitionServers(Table table) {
    if (table.partitionColumn == null) {
      return null;
    }
    PartitionInfo[] partitions = new PartitionInfo[table.partitions];
    for (int partition = 0; partition < partitions.length; partition++) {
      String server = servers.get(partition * SERVERS / partitions.length).getInstanceId();
      partitions[partition] = new PartitionInfo(Set.of(server), table.segmentsOf(partition));
    }
    return new TablePartitionReplicatedServersInfo(
        table.nameWithType(), table.partitionColumn.getName(), table.partitionFunction, partitions.length, partitions, List.of());
  }

  private static ServerInstance serverAt(int port) {
    InstanceConfig config = InstanceConfig.toInstanceConfig(Helix.PREFIX_OF_SERVER_INSTANCE + HOST + "_" + port);
    config.getRecord().setIntField(Helix.Instance.MULTI_STAGE_QUERY_ENGINE_SERVICE_PORT_KEY, port);
    config.getRecord().setIntField(Helix.Instance.MULTI_STAGE_QUERY_ENGINE_MAILBOX_PORT_KEY, port);
    return new ServerInstance(config);
  }
}
