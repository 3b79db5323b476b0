package io.carbyne.core.sort;

import io.carbyne.core.connect.task.SortSpace;
import io.carbyne.format.file.WriteOptions;
import io.carbyne.format.type.Schema;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lays rows along a Z-order curve that is fitted to them, within a bound on memory. It sorts the
 * rows by the first column and cuts them into slabs of whole pages, cuts each slab likewise by the
 * second column, and so on around the columns until each slab is one page. This is Leutenegger,
 * Lopez and Edgington's Sort-Tile-Recursive packing.
 *
 * <p>Every cut falls at a rank and on a page's edge. So pages do not overlap, and skew, nulls and
 * the columns' types and ranges make no difference, as they would to interleaved bits.
 */
public final class ClusterSort implements AutoCloseable {
  /**
   * Past this many slabs in a cut, the curve goes around the columns again, so that whole files are
   * narrow in each too.
   */
  private static final int MAX_SLABS = 16;

  /** Rows differ in size, and a page that overflows leaves a stub. */
  private static final double PAGE_FILL = 0.9;

  /**
   * Where the rows go.
   *
   * @param endPage called after the last rows of each page
   * @param options those of the file that the rows go to, which say how large a page is
   */
  public record Output(Consumer<Batch> rows, Runnable endPage, WriteOptions options) {}

  private final Schema schema;
  private final int columnCount;
  private final Output output;
  private final Cut first;
  private long bytes;
  private long pageRows;

  /** Clusters by the columns at some positions. */
  public ClusterSort(Schema schema, List<Integer> columns, SortSpace space, Output output) {
    this.schema = schema;
    this.columnCount = columns.size();
    this.output = output;
    this.first = new Cut(columns, space.halved());
  }

  /** Copies the rows from {@code from} to before {@code to}. */
  public void add(Batch batch, int from, int to) {
    bytes += batch.sizeInBytes(from, to);
    first.add(slice(batch, from, to));
  }

  /** Whether adding a batch would fill the memory. */
  public boolean isFullWith(Batch batch) {
    return first.sorter.isFullWith(batch);
  }

  /** Emits the rows. More may be added afterwards, and are clustered by themselves. */
  public void finish() {
    if (first.rows == 0) {
      return;
    }
    double fitting =
        PAGE_FILL
            * (double) output.options.pageBytes()
            * (double) first.rows
            / (double) Math.max(1, bytes);
    pageRows = (long) Math.max(1, Math.min(output.options.pageRows(), fitting));
    double slabsOfColumn = Math.pow((double) first.pages(), 1.0 / columnCount);
    int rounds = (int) Math.max(1, Math.ceil(Math.log(slabsOfColumn) / Math.log(MAX_SLABS)));
    bytes = 0;
    first.finish(columnCount == 1 ? 1 : columnCount * rounds);
  }

  @Override
  public void close() {
    first.close();
  }

  private Batch slice(Batch batch, int from, int to) {
    if (to - from == batch.rowCount()) {
      return batch;
    }
    List<Vector> columns = Batch.newColumns(schema);
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).appendRange(batch.column(i), from, to);
    }
    return new Batch(columns, to - from);
  }

  /** Sorts one slab at a time, and cuts it into smaller ones. */
  private final class Cut implements AutoCloseable {
    /**
     * The others break the first column's ties, so a column with few values leaves its cuts to
     * them.
     */
    private final List<Integer> columns;

    private final SortSpace space;
    private final Sorter sorter;
    private @Nullable Cut next;
    private long rows;

    // These are in use while the rows are being cut.
    private int cutsLeft;
    private long slabs;
    private long slab;
    private long passed;

    Cut(List<Integer> columns, SortSpace space) {
      this.columns = columns;
      this.space = space;
      this.sorter =
          new Sorter(schema, new RowOrder(columns), space, Sorter.Overflow.SPILL, this::pass);
    }

    void add(Batch batch) {
      sorter.add(batch);
      rows += batch.rowCount();
    }

    long pages() {
      return (rows + pageRows - 1) / pageRows;
    }

    void finish(int cuts) {
      cutsLeft = cuts;
      slabs = Slabs.count(pages(), cuts);
      slab = 0;
      passed = 0;
      sorter.finish();
      rows = 0;
    }

    private void pass(Batch sorted) {
      boolean slabsArePages = slabs == pages();
      for (int from = 0, to; from < sorted.rowCount(); from = to) {
        long slabEnd = Math.min(rows, pageRows * Slabs.piecesBefore(slab + 1, slabs, pages()));
        to = (int) Math.min(sorted.rowCount(), from + slabEnd - passed);
        passed += to - from;
        if (slabsArePages) {
          output.rows.accept(slice(sorted, from, to));
        } else {
          next().add(slice(sorted, from, to));
        }
        if (passed == slabEnd) {
          slab++;
          if (slabsArePages) {
            output.endPage.run();
          } else {
            next().finish(cutsLeft - 1);
          }
        }
      }
    }

    /** Each cut has half the memory of the one before it, since they all hold rows at once. */
    private Cut next() {
      if (next == null) {
        List<Integer> rotated = new ArrayList<>(columns);
        Collections.rotate(rotated, -1);
        next = new Cut(rotated, space.halved());
      }
      return next;
    }

    @Override
    public void close() {
      try (sorter) {
        if (next != null) {
          next.close();
        }
      }
    }
  }
}
