package io.carbyne.spark.catalyst.write;

import com.google.common.collect.MapMaker;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.classic.DataFrameWriter;

/**
 * Finds out which method of {@code DataFrameWriter} a write came from. Spark puts that in no plan,
 * and yet it decides which rows an overwrite keeps. The only trace is that the method has the
 * session's parser read the table's name.
 */
public final class WriterCalls {
  /** Other extensions' parsers may stand between the writer and ours. */
  private static final int MAX_CALLERS = 16;

  /** Weak keys are compared by identity, and are forgotten with the plans that hold them. */
  private final Set<String> namesOfSaveAsTable =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  /** Looks at a name that the parser has just read, and returns the name that its caller gets. */
  public List<String> afterParsing(SparkSession spark, List<String> name) {
    String method = callingMethod().orElse("");
    if (method.startsWith("saveAsTable")) {
      namesOfSaveAsTable.add(name.get(name.size() - 1));
    }
    return method.startsWith("insertInto") ? InsertIntoCatalog.route(spark, name) : name;
  }

  /**
   * Tells the plan of {@code saveAsTable} from that of {@code createOrReplace}. The two are equal,
   * but each holds the very string that the parser gave its caller.
   */
  boolean cameFromSaveAsTable(List<String> name) {
    return namesOfSaveAsTable.contains(name.get(name.size() - 1));
  }

  private static Optional<String> callingMethod() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(MAX_CALLERS)
                    .dropWhile(
                        frame ->
                            frame.getClassName().equals(WriterCalls.class.getName())
                                || frame.getMethodName().startsWith("parseMultipartIdentifier"))
                    .findFirst()
                    .filter(frame -> frame.getClassName().equals(DataFrameWriter.class.getName()))
                    .map(StackWalker.StackFrame::getMethodName));
  }
}
