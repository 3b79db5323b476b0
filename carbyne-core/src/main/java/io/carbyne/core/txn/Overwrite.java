package io.carbyne.core.txn;

import io.carbyne.core.meta.Partition;
import io.carbyne.core.scan.RowSet;
import java.util.function.Predicate;

/** Which of a table's rows a write replaces. */
public sealed interface Overwrite {
  Overwrite NOTHING = new Nothing();
  Overwrite ENTIRE_TABLE = new EntireTable();
  Overwrite WRITTEN_PARTITIONS = new WrittenPartitions();

  <R> R accept(Visitor<R> visitor);

  /** Has a method for each kind of overwrite, so that the compiler finds a case that was missed. */
  interface Visitor<R> {
    R nothing();

    R entireTable();

    R writtenPartitions();

    R chosenPartitions(Predicate<Partition> partitions);

    R chosenRows(RowSet rows);
  }

  /** No rows: the write is an append. */
  record Nothing() implements Overwrite {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.nothing();
    }
  }

  /** Every row. */
  record EntireTable() implements Overwrite {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.entireTable();
    }
  }

  /** The partitions that the write has rows for, or every row if the table has no partitions. */
  record WrittenPartitions() implements Overwrite {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.writtenPartitions();
    }
  }

  /** The partitions that pass a test, in the types of the definition that the write began with. */
  record ChosenPartitions(Predicate<Partition> partitions) implements Overwrite {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.chosenPartitions(partitions);
    }
  }

  /** Rows of the snapshot that the write began at. The write conflicts as a MERGE would. */
  record ChosenRows(RowSet rows) implements Overwrite {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.chosenRows(rows);
    }
  }
}
