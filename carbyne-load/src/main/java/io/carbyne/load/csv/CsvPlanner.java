package io.carbyne.load.csv;

import io.carbyne.core.connect.task.Tasks;
import io.carbyne.format.type.Schema;
import io.carbyne.load.source.SourceFile;
import io.carbyne.load.source.SourceText;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Matches the fields of files to a table's columns, and cuts the files into splits that can be
 * loaded in parallel.
 */
public final class CsvPlanner {
  private static final long MAX_SPLIT_BYTES = 128 << 20;
  private static final long MIN_SPLIT_BYTES = 4 << 20;
  // For up to this many files, reading the headers one by one costs less than starting tasks.
  private static final int MAX_FILES_WITHOUT_TASKS = 16;
  // A file's first range must extend past any byte order mark, or it would not hold the first line.
  private static final int MIN_FIRST_RANGE_BYTES = 4;

  private CsvPlanner() {}

  /**
   * Returns the splits in file order. Reading them in that order preserves the order of each file's
   * rows.
   */
  public static List<CsvSplit> plan(
      List<SourceFile> files, Schema columns, CsvOptions options, Tasks tasks) {
    long bytes = files.stream().mapToLong(SourceFile::length).sum();
    return plan(files, columns, options, tasks, splitBytes(bytes, tasks.parallelism()));
  }

  /** Chooses a split size that gives every core the same number of splits. */
  static long splitBytes(long totalBytes, int parallelism) {
    long bytesPerCore = divideUp(Math.max(1, totalBytes), Math.max(1, parallelism));
    long rounds = divideUp(bytesPerCore, MAX_SPLIT_BYTES);
    return Math.max(MIN_SPLIT_BYTES, divideUp(bytesPerCore, rounds));
  }

  public static List<CsvSplit> plan(
      List<SourceFile> files, Schema columns, CsvOptions options, Tasks tasks, long splitBytes) {
    RowParser.checkLimits(columns);
    List<FileShape> shapes = shapes(files, columns, options, tasks);
    List<List<LineRange>> ranges = new ArrayList<>();
    List<RangeSurvey.Request> requests = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      FileShape shape = shapes.get(i);
      SourceText text = new SourceText(files.get(i), options.encoding());
      ranges.add(cut(text, shape.dataOffset(), splitBytes));
      for (LineRange range : ranges.get(i)) {
        if (needsSurvey(range, shape)) {
          requests.add(new RangeSurvey.Request(range, shape.syntax()));
        }
      }
    }
    List<RangeSurvey> surveys =
        requests.isEmpty() ? List.of() : tasks.map(requests, RangeSurvey::of);

    Iterator<RangeSurvey> nextSurvey = surveys.iterator();
    List<CsvSplit> splits = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      FileShape shape = shapes.get(i);
      LineStart start = LineStart.NEW_RECORD;
      long line = shape.linesAbove() + 1L;
      for (LineRange range : ranges.get(i)) {
        splits.add(new CsvSplit(range, start, line, shape, columns, options.valueFormat()));
        if (needsSurvey(range, shape)) {
          RangeSurvey survey = nextSurvey.next();
          start = survey.nextStart(start);
          line += survey.lines();
        } else {
          line = RecordReader.UNKNOWN_LINE;
        }
      }
    }
    return splits;
  }

  private static List<FileShape> shapes(
      List<SourceFile> files, Schema columns, CsvOptions options, Tasks tasks) {
    Tasks.Work<SourceFile, FileShape> search =
        file ->
            options.header()
                ? HeaderSearch.find(file, columns, options)
                : FileShape.headerless(file, columns, options);
    return files.size() > MAX_FILES_WITHOUT_TASKS
        ? tasks.map(files, search)
        : files.stream().map(search).toList();
  }

  private static List<LineRange> cut(SourceText text, long dataOffset, long splitBytes) {
    long length = text.seekable() ? text.file().length() : 0;
    long dataBytes = Math.max(1, length - dataOffset);
    long step = divideUp(dataBytes, divideUp(dataBytes, splitBytes));
    List<LineRange> ranges = new ArrayList<>();
    long start = dataOffset;
    for (long end = Math.max(MIN_FIRST_RANGE_BYTES, start + step); end < length; end += step) {
      ranges.add(new LineRange(text, start, end, ranges.isEmpty()));
      start = end;
    }
    ranges.add(new LineRange(text, start, LineRange.TO_THE_END, ranges.isEmpty()));
    return ranges;
  }

  private static boolean needsSurvey(LineRange range, FileShape shape) {
    return shape.syntax().joinsLines() && range.end() != LineRange.TO_THE_END;
  }

  private static long divideUp(long dividend, long divisor) {
    return (dividend - 1) / divisor + 1;
  }
}
