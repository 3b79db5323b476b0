package io.carbyne.bench.pageviews;

import io.carbyne.tpch.CsvTable;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** A month of page views in time order. At scale 1 there are 10 million of them. */
public final class PageViewTable implements CsvTable {
  private static final long ROWS_PER_SCALE = 10_000_000;
  private static final int ROWS_PER_PART = 10_000;

  /** In the order in which {@link PageViewGenerator} writes them. */
  private static final List<String> COLUMNS =
      List.of(
          "view_id bigint",
          "event_time timestamp",
          "event_date date",
          "visitor_id bigint",
          "client_ip bigint",
          "region_id int",
          "country string",
          "lang string",
          "device string",
          "os string",
          "browser string",
          "browser_version int",
          "screen_width int",
          "site_id int",
          "url string",
          "url_hash bigint",
          "title string",
          "referrer string",
          "search_engine int",
          "search_phrase string",
          "campaign_id int",
          "is_refresh int",
          "status int",
          "load_ms int",
          "seconds_on_page double",
          "revenue decimal(9,2)");

  @Override
  public String name() {
    return "page_views";
  }

  @Override
  public List<String> columnNames() {
    return COLUMNS.stream().map(column -> column.substring(0, column.indexOf(' '))).toList();
  }

  @Override
  public String columnDdl() {
    return String.join(", ", COLUMNS);
  }

  @Override
  public List<Supplier<CharSequence>> parts(double scale) {
    long rows = (long) Math.ceil(scale * ROWS_PER_SCALE);
    return LongStream.iterate(0, first -> first < rows, first -> first + ROWS_PER_PART)
        .<Supplier<CharSequence>>mapToObj(
            first ->
                () ->
                    new PageViewGenerator(rows).lines(first, Math.min(rows, first + ROWS_PER_PART)))
        .toList();
  }
}
