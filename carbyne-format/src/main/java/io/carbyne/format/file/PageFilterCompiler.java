package io.carbyne.format.file;

import io.carbyne.format.filter.Filter;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;

/** Turns a filter into the tests of one file's pages, given the pages of each field by its id. */
record PageFilterCompiler(IntFunction<ColumnPages> columns)
    implements Filter.ShapeVisitor<PageFilter> {
  @Override
  public PageFilter constant(Filter.Constant constant) {
    return constant == Filter.Constant.TRUE
        ? new PageFilter.All(List.of())
        : new PageFilter.Any(List.of());
  }

  @Override
  public PageFilter and(Filter.And and) {
    return new PageFilter.All(cheapestFirst(and));
  }

  @Override
  public PageFilter or(Filter.Or or) {
    return new PageFilter.Any(cheapestFirst(or));
  }

  @Override
  public PageFilter leaf(Filter.Leaf leaf) {
    return new LeafFilter(leaf, columns.apply(leaf.columnId()));
  }

  @Override
  public PageFilter contains(Filter.Contains test) {
    return new ListFilter.Contains(test, columns);
  }

  @Override
  public PageFilter atKey(Filter.AtKey test) {
    return new ListFilter.AtKey(test, columns);
  }

  @Override
  public PageFilter text(Filter.Text search) {
    return new TextFilter(search, columns);
  }

  @Override
  public PageFilter rows(Filter.Rows rows) {
    return new PageFilter.SelectedRows(rows.rows());
  }

  private List<PageFilter> cheapestFirst(Filter.Junction junction) {
    return junction.operands().stream()
        .map(operand -> operand.accept(this))
        .sorted(Comparator.comparingInt(PageFilter::cost))
        .toList();
  }
}
