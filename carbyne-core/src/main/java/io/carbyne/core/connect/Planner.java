package io.carbyne.core.connect;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.connect.task.Cluster;
import io.carbyne.core.connect.task.Tasks;
import io.carbyne.core.exec.GiveUpException;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.expr.FilterDerivation;
import io.carbyne.core.expr.ValueMatch;
import io.carbyne.core.join.CollectedKeys;
import io.carbyne.core.pipeline.Estimates;
import io.carbyne.core.pipeline.PlanExecution;
import io.carbyne.core.plan.LeafNode;
import io.carbyne.core.plan.Plan;
import io.carbyne.core.plan.PlanOutput;
import io.carbyne.core.plan.ScanBuckets;
import io.carbyne.core.plan.ScanNode;
import io.carbyne.core.plan.ValuesNode;
import io.carbyne.core.rewrite.PushDownAggregates;
import io.carbyne.core.rewrite.PushDownFilters;
import io.carbyne.core.rewrite.PushDownTopN;
import io.carbyne.core.rewrite.TransferJoinKeys;
import io.carbyne.core.scan.LocalReads;
import io.carbyne.core.scan.TableScan;
import io.carbyne.format.filter.Filter;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BatchReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Plans queries. A connector translates what it can into a {@link Plan} over {@link
 * TableHandle#scan}, has it {@linkplain #optimize rewritten}, and then either cuts it into
 * {@linkplain #splits splits} for its tasks or {@linkplain #run runs} it here.
 */
public final class Planner {
  private final Tasks tasks;

  /** The tasks do the reading that planning needs, such as collecting a join's keys. */
  public Planner(Tasks tasks) {
    this.tasks = tasks;
  }

  /** The rows of a plan that was run here, and what was read for them. */
  public record Result(Batch rows, ReadMetrics metrics) {}

  /**
   * How much memory a plan that runs here may use.
   *
   * @param resultBytes for the result, and for the rows that a sort holds
   * @param taskHeapBytes a task's share of its process's heap
   */
  public record Limits(long resultBytes, long taskHeapBytes) {}

  /**
   * Applies every rewrite. The order matters: each works best on scans that the earlier ones have
   * narrowed.
   */
  public Plan optimize(Plan plan) {
    return PushDownTopN.apply(
        PushDownAggregates.apply(TransferJoinKeys.apply(PushDownFilters.apply(plan), tasks)));
  }

  /**
   * Reads a scan's rows at once if they are few and quickly found, which is sooner than a task
   * could start.
   */
  public LeafNode readIfFew(ScanNode scan) {
    List<Field> columns = scan.projection().fields();
    List<Expr.Column> output =
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Expr.Column(i, Expr.Column.of(columns.get(i)).type()))
            .toList();
    return new LocalReads(scan.rows())
        .rows(scan.projection())
        .<LeafNode>map(rows -> new ValuesNode(scan, List.of(), rows, output))
        .orElse(scan);
  }

  /**
   * Narrows a leaf by conditions over field ids that came after planning, such as the keys that the
   * engine's join has found. Some rows that fail them may be left, so the engine must still apply
   * them.
   */
  public LeafNode narrow(LeafNode leaf, List<Expr> conditions) {
    ScanNode scan = leaf.scan();
    if (conditions.isEmpty() || scan.isLimited()) {
      return leaf;
    }
    FilterDerivation derivation = new FilterDerivation(scan.schema());
    List<Filter> filters =
        conditions.stream()
            .flatMap(condition -> manyKeys(condition).or(() -> derivation.of(condition)).stream())
            .toList();
    return leaf.over(scan.narrowedByJoins(scan.rows().where(Filter.and(filters)), List.of()));
  }

  /** Every task is sent the filter, so a long list of keys becomes bits. */
  private Optional<Filter> manyKeys(Expr condition) {
    List<Expr> operands = condition.operands();
    if (!condition.calls(ValueMatch.IN)
        || operands.size() <= CollectedKeys.MAX_FOR_INDEX
        || !(operands.get(0) instanceof Expr.Column column)
        || !CollectedKeys.takes(column.type())) {
      return Optional.empty();
    }
    List<Value> keys =
        operands.stream()
            .skip(1)
            .map(key -> requireNonNull(((Expr.Constant) key).value()))
            .toList();
    return Optional.of(CollectedKeys.of(keys).toFilter(column.slot(), tasks));
  }

  /**
   * Cuts a rewritten plan into splits of even cost, enough to keep so many tasks busy if there is
   * that much to read. The plan is a leaf, or a complete aggregate over one, which takes a single
   * split.
   */
  public List<Split> splits(Plan plan, int parallelism) {
    return SplitCutter.cut(plan, parallelism).stream().map(Split::new).toList();
  }

  /**
   * Cuts a leaf that has {@link ScanBuckets} into splits, for each bucket that has rows to read.
   */
  public Map<Integer, List<Split>> splitsByBucket(LeafNode leaf) {
    Map<Integer, List<Split>> splits = new TreeMap<>();
    ScanBuckets.of(leaf)
        .orElseThrow()
        .rows()
        .forEach(
            (bucket, rows) ->
                splits.put(
                    bucket, SplitCutter.cutPart(leaf, rows).stream().map(Split::new).toList()));
    return splits;
  }

  /** About how many rows a plan gives. */
  public static double likelyRows(Plan plan) {
    return new Estimates().of(plan).rows();
  }

  /**
   * Whether {@link #execute} suits a plan. For a larger one, the engine's own operators do better.
   */
  public static boolean suitsPipelines(Plan plan) {
    return PlanExecution.suits(plan);
  }

  /**
   * Runs a plan as pipelines in a cluster's tasks, up to its last stage. Its expressions may fail
   * only where their results would be too large, and its sums of exact numbers must be of wide
   * decimals. A node that is in the plan twice is computed once.
   *
   * @param inOneTask whether the last stage must have a single task
   */
  public static PlanOutput execute(Plan plan, Cluster cluster, boolean inOneTask) {
    return PlanExecution.run(plan, cluster, inOneTask);
  }

  /**
   * Leaves out of a scan what is not needed for this many rows. More rows may be left, so the
   * engine must still apply the limit.
   */
  public ScanNode limit(ScanNode scan, long rows) {
    TableScan kept = scan.rows().limit(rows);
    return kept.isLimited() ? scan.cut(kept, List.of("limit " + rows)) : scan;
  }

  /** Counts the rows of a scan with no limit, if statistics leave little to be read for that. */
  public OptionalLong countIfQuick(ScanNode scan) {
    return new LocalReads(scan.rows())
        .summarize(Schema.of(), Set.of())
        .map(summary -> OptionalLong.of(summary.rowCount()))
        .orElse(OptionalLong.empty());
  }

  /** Reads all of a scan's rows in the calling thread. */
  public BatchReader read(ScanNode scan) {
    return scan.rows().read(scan.projection());
  }

  /**
   * Runs a plan over one leaf in the calling thread. Tasks compute the leaf's partial results,
   * unless that is little work.
   *
   * @return empty if the plan passes a limit, or if the core cannot be sure of the engine's result,
   *     as when a sum overflows. The engine must then run the plan itself
   */
  public Optional<Result> run(Plan plan, Limits limits) {
    try {
      return Optional.of(LocalExecution.run(plan, tasks, limits));
    } catch (GiveUpException e) {
      return Optional.empty();
    }
  }
}
