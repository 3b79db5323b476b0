package io.carbyne.core.expr;

import io.carbyne.format.type.Type;
import io.carbyne.format.vector.Batch;
import io.carbyne.format.vector.BytesVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * CASE and COALESCE. Every branch has been worked out for every row, but a failure counts only
 * where the row gets as far as that branch.
 */
final class ChoiceStep extends Step {
  /** What says whether a row takes each branch but the last. */
  private final List<Step> tests = new ArrayList<>();

  private final List<Step> branches = new ArrayList<>();
  private final boolean coalesces;
  private int[] chosen = {};

  ChoiceStep(Choice function, Type type, List<Step> operands) {
    super(type, operands);
    coalesces = function == Choice.COALESCE;
    int stride = coalesces ? 1 : 2;
    for (int i = 0; i < operands.size() - 1; i += stride) {
      tests.add(operands.get(i));
      branches.add(operands.get(i + stride - 1));
    }
    branches.add(operands.get(operands.size() - 1));
  }

  @Override
  Vector compute(Batch batch) {
    int rows = batch.rowCount();
    choose(rows);
    for (int i = 0; i < branches.size(); i++) {
      int branch = i;
      branches.get(i).failed.stream().filter(row -> chosen[row] == branch).forEach(failed::set);
      if (i < tests.size()) {
        tests.get(i).failed.stream().filter(row -> chosen[row] >= branch).forEach(failed::set);
      }
    }
    return branches.stream().allMatch(branch -> branch.values() instanceof LongVector)
        ? gatherLongs(rows)
        : gatherBytes(rows);
  }

  private void choose(int rows) {
    chosen = chosen.length < rows ? new int[rows] : chosen;
    Arrays.fill(chosen, 0, rows, tests.size());
    for (int branch = tests.size() - 1; branch >= 0; branch--) {
      Step test = tests.get(branch);
      Vector values = test.values();
      if (coalesces || values.hasNulls()) {
        for (int row = 0; row < rows; row++) {
          chosen[row] = (coalesces ? !values.isNull(row) : test.isTrue(row)) ? branch : chosen[row];
        }
      } else {
        long[] holds = test.slots();
        for (int row = 0; row < rows; row++) {
          chosen[row] += (branch - chosen[row]) & -(int) (holds[row] & 1);
        }
      }
    }
  }

  private Vector gatherLongs(int rows) {
    longs.clear();
    long[] out = longs.extend(rows);
    long[][] sources = branches.stream().map(Step::slots).toArray(long[][]::new);
    for (int row = 0; row < rows; row++) {
      out[row] = sources[chosen[row]][row];
    }
    for (int branch = 0; branch < sources.length; branch++) {
      Vector values = branches.get(branch).values();
      for (int row = 0; values.hasNulls() && row < rows; row++) {
        if (chosen[row] == branch && values.isNull(row)) {
          longs.markNull(row);
        }
      }
    }
    return longs;
  }

  private Vector gatherBytes(int rows) {
    bytes.clear();
    BytesVector[] sources = branches.stream().map(Step::asBytes).toArray(BytesVector[]::new);
    for (int row = 0; row < rows; row++) {
      BytesVector source = sources[chosen[row]];
      if (source.isNull(row)) {
        bytes.appendNull();
      } else {
        bytes.append(source.data(), source.start(row), source.length(row));
      }
    }
    return bytes;
  }
}
