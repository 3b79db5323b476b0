package io.carbyne.spark.table;

import io.carbyne.core.connect.InsertOperation;
import io.carbyne.core.connect.OverwriteScope;
import io.carbyne.core.connect.PendingTable;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.connect.TableTransaction;
import io.carbyne.core.meta.DefinitionChange;
import io.carbyne.core.meta.RetryKey;
import io.carbyne.core.meta.Snapshot;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.storage.Storage;
import io.carbyne.spark.carbondata.CarbonDataNames;
import io.carbyne.spark.carbondata.MaintenanceKeys;
import io.carbyne.spark.carbondata.SessionSettings;
import io.carbyne.spark.catalyst.shim.Catalogs;
import io.carbyne.spark.data.SparkTypes;
import io.carbyne.spark.options.TableOptions;
import io.carbyne.spark.options.TableOptions.Use;
import io.carbyne.spark.options.WriteOptions;
import io.carbyne.spark.read.FilteringScanBuilder;
import io.carbyne.spark.read.ScanSource;
import io.carbyne.spark.write.Writes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.TruncatableTable;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** One version of a table, as a statement loaded it. */
public final class SparkTable implements SupportsRead, SupportsWrite, TruncatableTable {
  public static final String FORMAT = "carbyne";

  private static final Set<TableCapability> WRITABLE =
      Set.of(
          TableCapability.BATCH_READ,
          TableCapability.BATCH_WRITE,
          TableCapability.MICRO_BATCH_READ,
          TableCapability.STREAMING_WRITE,
          TableCapability.TRUNCATE,
          TableCapability.OVERWRITE_BY_FILTER,
          TableCapability.OVERWRITE_DYNAMIC,
          TableCapability.AUTOMATIC_SCHEMA_EVOLUTION);

  /** A Spark table that wraps a {@link SparkTable} for the duration of a statement. */
  public interface Wrapper {
    SparkTable table();
  }

  private final ScanSource source;
  private final boolean external;
  private final WriteSetup write;
  private final Column[] columns;
  private volatile @Nullable Freshness freshness;

  public SparkTable(ScanSource source, boolean external) {
    this(source, external, WriteSetup.of(source.snapshot().definition()));
  }

  private SparkTable(ScanSource source, boolean external, WriteSetup write) {
    this.source = source;
    this.external = external;
    this.write = write;
    this.columns = SparkTypes.columns(write.definition().schema());
  }

  /** Whether a format's name is one of Carbyne's. */
  public static boolean isFormat(@Nullable String name) {
    return FORMAT.equalsIgnoreCase(name) || CarbonDataNames.FORMAT.equalsIgnoreCase(name);
  }

  /** Unwraps the Carbyne table from any of Spark's tables, if it holds one. */
  public static Optional<SparkTable> of(org.apache.spark.sql.connector.catalog.Table held) {
    org.apache.spark.sql.connector.catalog.Table table = Catalogs.unwrap(held);
    if (table instanceof Staged staged) {
      return of(staged.table());
    } else if (table instanceof Wrapper wrapper) {
      return Optional.of(wrapper.table());

    } else if (table instanceof PathTable path) {
      return path.existing();
    }
    return table instanceof SparkTable ours ? Optional.of(ours) : Optional.empty();
  }

  /**
   * Stages a table that a write fills, and that then replaces this table in one commit. The history
   * shows the given statement.
   */
  public StagedTable stageReplacement(TableInfo info, String statement) {
    String location = info.properties().get(TableCatalog.PROP_LOCATION);
    Storage place = source.table().storage();
    if (location != null && !Locations.resolve(location).equals(place)) {
      throw CarbyneException.invalid(
          "%s is at %s, and cannot be replaced by a table elsewhere. Drop it first.",
          name(), place.location());
    }
    TableDefinition replacement = Definitions.of(info, source.snapshot().nextFieldId());
    PendingTable pending =
        requireAllSegments().recordedAs(statement).beginReplacement(source.snapshot(), replacement);
    return new Staged(
        with(write.writing(replacement)).writtenIn(pending::transaction),
        pending::finish,
        pending::abort);
  }

  /**
   * Returns a table that does not exist until its first write, or the staged table, is committed.
   */
  public static SparkTable toCreate(String name, PendingTable creation, boolean external) {
    TableTransaction transaction = creation.transaction();
    return new SparkTable(
            new ScanSource(name, transaction.table(), transaction.snapshot(), null), external)
        .writtenIn(() -> transaction);
  }

  private SparkTable with(WriteSetup changed) {
    return new SparkTable(source, external, changed);
  }

  /** Returns this table for an overwrite whose new rows are read from the given version of it. */
  public SparkTable readByItsOverwrite(Snapshot read) {
    return with(write.reading(read));
  }

  /** Returns this table for an overwrite that replaces only the rows that the function selects. */
  public SparkTable overwrittenWhere(Function<TableTransaction, OverwriteScope> rows) {
    return with(write.replacing(rows));
  }

  /** Returns this table with schema changes that the write will commit together with its rows. */
  public SparkTable evolvedBy(List<DefinitionChange> changes) {
    return with(write.writing(DefinitionChange.applyAll(source.snapshot(), changes)));
  }

  /** Returns this table for a retry of its write in a new transaction. */
  public SparkTable writtenAgainIn(TableTransaction transaction) {
    return at(transaction.snapshot()).with(write.again(transaction));
  }

  /** Whether this table is staged to replace the existing one. */
  public boolean isReplacement() {
    return !definition().id().equals(source.snapshot().definition().id());
  }

  /** The same table at another version. */
  public SparkTable at(Snapshot snapshot) {
    return new SparkTable(
        new ScanSource(source.name(), source.table(), snapshot, source.segments()), external);
  }

  /** Returns this table for a write whose transaction the caller supplies. */
  public SparkTable writtenIn(Supplier<TableTransaction> given) {
    return with(write.in(given));
  }

  public @Nullable Supplier<TableTransaction> transactions() {
    return write.transactions();
  }

  public TableDefinition definition() {
    return write.definition();
  }

  public ScanSource source() {
    return source;
  }

  /**
   * Returns the handle for changing rows. It fails for a stream's source table, or if the session
   * reads only some segments.
   */
  public TableHandle forChange() {
    return requireRows().requireAllSegments().in(MaintenanceKeys.valuesIn(SparkSession.active()));
  }

  /**
   * Returns the handle for changing the definition. Unlike {@link #forChange}, it allows a stream's
   * source table.
   */
  public TableHandle forAlteration() {
    return requireAllSegments();
  }

  private TableHandle requireAllSegments() {
    if (source.segments() != null) {
      throw CarbyneException.invalid(
          "%s cannot be changed while this session reads only some of its segments. First run SET"
              + " %s%s = *",
          name(), SessionSettings.CHOSEN_SEGMENTS, name().replaceFirst("^spark_catalog\\.", ""));
    }
    return source.table();
  }

  /** Refuses a table that only describes a stream's source. */
  public SparkTable requireRows() {
    definition().requireRows(name());
    return this;
  }

  /** Begins the write that the statement has set up, which replaces the given rows if any. */
  public InsertOperation beginInsert(InsertOperation.Kind kind, Optional<OverwriteScope> replaced) {
    return write.beginInsert(forChange(), source.snapshot(), kind, replaced);
  }

  @Override
  public String name() {
    return source.name();
  }

  /** Reporting a version makes Spark reload the table for each run of a query. */
  @Override
  public @Nullable String version() {
    return freshness().filter(Freshness::isFresh).isPresent()
        ? null
        : Long.toString(source.snapshot().version());
  }

  /** Notes that the snapshot has just been found to be the newest, where finding that is slow. */
  public SparkTable justLoaded() {
    if (source.table().storage().hasSlowRequests()) {
      freshness = new Freshness();
    }
    return this;
  }

  public Optional<Freshness> freshness() {
    return Optional.ofNullable(freshness);
  }

  @Override
  public Column[] columns() {
    return columns;
  }

  @Override
  public Transform[] partitioning() {
    return Definitions.transforms(definition());
  }

  @Override
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>(definition().describeProperties());
    properties.put(TableCatalog.PROP_PROVIDER, FORMAT);
    properties.put(TableCatalog.PROP_LOCATION, source.table().storage().location());
    properties.put(
        external ? TableCatalog.PROP_EXTERNAL : TableCatalog.PROP_IS_MANAGED_LOCATION, "true");
    return properties;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return WRITABLE;
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    TableOptions.check(Use.READ, options);
    requireRows();
    return new FilteringScanBuilder(source.scan());
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    WriteOptions options = new WriteOptions(info.options());
    Definitions.checkOptionsDescribe(options, this);
    List<RetryKey> retryKeys = options.retryKeys();
    return new Writes(
        definition(),
        replaced -> {
          InsertOperation insert = beginInsert(InsertOperation.Kind.INSERT, replaced);
          retryKeys.forEach(insert::once);
          return insert;
        },
        () -> Compactors.of(SparkSession.active(), source.table()).afterLoad(definition()));
  }

  @Override
  public boolean truncateTable() {
    forChange().truncate();
    return true;
  }

  /**
   * Spark uses equality to find cached plans, and discards a rule's result if it equals the rule's
   * input.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SparkTable that
        && source.equals(that.source)
        && write.equals(that.write);
  }

  @Override
  public int hashCode() {
    return source.hashCode();
  }

  @Override
  public String toString() {
    return name();
  }

  /** Whether the two are the same table, under whatever names. */
  public boolean isStoredWith(SparkTable other) {
    return source().table().storage().equals(other.source().table().storage());
  }
}
