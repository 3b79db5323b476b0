package io.carbyne.trino;

import io.carbyne.format.CarbyneException;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.statistics.TableStatistics;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The schemas and tables that one transaction sees. */
final class CarbyneMetadata implements ConnectorMetadata {
  private final Warehouses warehouses;
  private final TrinoTypes types;
  private final Map<SchemaTableName, Optional<TableVersion>> newest = new ConcurrentHashMap<>();
  private final DistinctCounts distinctCounts;
  private final AggregatePlanner aggregatePlanner;

  /** The optimizer asks for statistics often, so a transaction keeps the answers. */
  private final Map<ScanPlan, TableStatistics> statistics = new ConcurrentHashMap<>();

  CarbyneMetadata(
      Warehouses warehouses, TrinoTypes types, DistinctCounts distinctCounts, IntSupplier workers) {
    this.warehouses = warehouses;
    this.types = types;
    this.distinctCounts = distinctCounts;
    this.aggregatePlanner = new AggregatePlanner(workers);
  }

  @Override
  public List<String> listSchemaNames(ConnectorSession session) {
    return Errors.translating(() -> warehouses.warehouse(session).databases());
  }

  @Override
  public boolean schemaExists(ConnectorSession session, String schema) {
    return Errors.translating(() -> warehouses.warehouse(session).hasDatabase(schema));
  }

  @Override
  public List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schema) {
    List<String> schemas =
        schema.isEmpty()
            ? listSchemaNames(session)
            : schema.filter(name -> schemaExists(session, name)).stream().toList();
    return Errors.translating(
        () ->
            schemas.stream()
                .flatMap(
                    name ->
                        warehouses.warehouse(session).tables(name).stream()
                            .map(table -> new SchemaTableName(name, table)))
                .toList());
  }

  /** One table that cannot be read does not hide the columns of the others. */
  @Override
  public Iterator<RelationColumnsMetadata> streamRelationColumns(
      ConnectorSession session,
      Optional<String> schema,
      UnaryOperator<Set<SchemaTableName>> allowed) {
    List<RelationColumnsMetadata> tables = new ArrayList<>();
    for (SchemaTableName name : allowed.apply(Set.copyOf(listTables(session, schema)))) {
      try {
        find(session, name)
            .ifPresent(
                source -> tables.add(RelationColumnsMetadata.forTable(name, columns(source))));
      } catch (CarbyneException e) {
        System.getLogger(getClass().getName()).log(System.Logger.Level.WARNING, e.getMessage());
      }
    }
    return tables.iterator();
  }

  private Optional<TableVersion> find(ConnectorSession session, SchemaTableName name) {
    return newest.computeIfAbsent(
        name,
        key ->
            warehouses
                .catalogOf(session)
                .open(warehouses.warehouse(session), name.getSchemaName(), name.getTableName())
                .map(found -> new TableVersion(name, found.handle(), found.snapshot())));
  }

  @Override
  public @Nullable ConnectorTableHandle getTableHandle(
      ConnectorSession session,
      SchemaTableName name,
      Optional<ConnectorTableVersion> start,
      Optional<ConnectorTableVersion> end) {
    if (start.isPresent()) {
      throw new TrinoException(
          StandardErrorCode.NOT_SUPPORTED, "A range of versions cannot be read. Name one.");
    }
    return Errors.translating(
            () ->
                find(session, name)
                    .map(
                        now ->
                            end.map(
                                    version ->
                                        new TableVersion(
                                            name,
                                            now.table(),
                                            TimeTravel.snapshot(session, now.table(), version)))
                                .orElse(now)))
        .map(source -> new TrinoTableHandle(Errors.translating(() -> ScanPlan.of(source))))
        .orElse(null);
  }

  @Override
  public Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name) {
    return MetadataSystemTable.find(
        name, owner -> Errors.translating(() -> find(session, owner)), types);
  }

  @Override
  public ConnectorTableMetadata getTableMetadata(
      ConnectorSession session, ConnectorTableHandle table) {
    TableVersion source = TrinoTableHandle.planOf(table).source();
    String comment = source.snapshot().definition().properties().values().get("comment");
    return new ConnectorTableMetadata(
        source.name(), columns(source), Map.of(), Optional.ofNullable(comment));
  }

  private List<ColumnMetadata> columns(TableVersion source) {
    return source.columns().stream().map(this::describe).toList();
  }

  private ColumnMetadata describe(TrinoColumn column) {
    boolean inStruct = column instanceof ColumnPath stored && !stored.path().isEmpty();
    return ColumnMetadata.builder()
        .setName(column.toString())
        .setType(types.of(column.field()))
        .setNullable(column.field().nullable() || inStruct)
        .build();
  }

  @Override
  public Map<String, ColumnHandle> getColumnHandles(
      ConnectorSession session, ConnectorTableHandle table) {
    return TrinoTableHandle.planOf(table).source().columns().stream()
        .collect(Collectors.toMap(column -> describe(column).getName(), column -> column));
  }

  @Override
  public ColumnMetadata getColumnMetadata(
      ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
    return describe((TrinoColumn) column);
  }

  @Override
  public TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle table) {
    return Errors.translating(
        () ->
            statistics.computeIfAbsent(
                TrinoTableHandle.planOf(table),
                plan -> new PlanStatistics(plan, distinctCounts).estimate()));
  }

  @Override
  public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
      ConnectorSession session, ConnectorTableHandle table, Constraint constraint) {
    return new PushDown(TrinoTableHandle.planOf(table)).filter(constraint);
  }

  @Override
  public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
      ConnectorSession session,
      ConnectorTableHandle table,
      List<ConnectorExpression> projections,
      Map<String, ColumnHandle> assignments) {
    return Errors.translating(
        () ->
            new ProjectionPushDown(TrinoTableHandle.planOf(table), assignments).apply(projections));
  }

  @Override
  public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
      ConnectorSession session,
      ConnectorTableHandle table,
      List<AggregateFunction> functions,
      Map<String, ColumnHandle> assignments,
      List<List<ColumnHandle>> groupingSets) {
    return Errors.translating(
        () ->
            new AggregatePushDown(TrinoTableHandle.planOf(table), types, aggregatePlanner)
                .apply(functions, assignments, groupingSets));
  }

  @Override
  public Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(
      ConnectorSession session, ConnectorTableHandle table, long limit) {
    return new PushDown(TrinoTableHandle.planOf(table))
        .first(limit, List.of(), Map.of())
        .map(handle -> new LimitApplicationResult<>(handle, false, false));
  }

  @Override
  public Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(
      ConnectorSession session,
      ConnectorTableHandle table,
      long count,
      List<SortItem> order,
      Map<String, ColumnHandle> assignments) {
    return new PushDown(TrinoTableHandle.planOf(table))
        .first(count, order, assignments)
        .map(handle -> new TopNApplicationResult<>(handle, false, false));
  }
}
