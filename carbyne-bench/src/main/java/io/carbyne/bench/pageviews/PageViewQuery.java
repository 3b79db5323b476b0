package io.carbyne.bench.pageviews;

import java.util.Locale;

/**
 * The kinds of question that ClickBench asks of a table of page views, in SQL that both Spark and
 * DuckDB accept. Every limit follows an order with no ties, so the answers can be compared.
 */
public enum PageViewQuery {
  COUNT_WHERE("SELECT count(*) FROM page_views WHERE campaign_id <> 0"),
  SUMS("SELECT sum(campaign_id), count(*), avg(screen_width), sum(revenue) FROM page_views"),
  VISITORS("SELECT count(DISTINCT visitor_id) FROM page_views"),
  PHRASES("SELECT count(DISTINCT search_phrase) FROM page_views"),
  BY_CAMPAIGN(
      """
      SELECT campaign_id, count(*) FROM page_views WHERE campaign_id <> 0 GROUP BY 1 ORDER BY 2 DESC, 1
      """),
  VISITORS_BY_REGION(
      """
      SELECT region_id, count(DISTINCT visitor_id) FROM page_views
      GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      """),
  REGION_REPORT(
      """
      SELECT region_id, count(*), sum(is_refresh), avg(load_ms), count(DISTINCT visitor_id)
      FROM page_views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      """),
  TWO_DISTINCTS(
      """
      SELECT device, count(DISTINCT visitor_id), count(DISTINCT site_id) FROM page_views GROUP BY 1
      """),
  TOP_PHRASES(
      """
      SELECT search_phrase, count(*) FROM page_views WHERE search_phrase IS NOT NULL
      GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      """),
  VISITORS_BY_PHRASE(
      """
      SELECT search_phrase, count(DISTINCT visitor_id) FROM page_views
      WHERE search_phrase IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      """),
  TOP_VISITORS(
      "SELECT visitor_id, count(*) FROM page_views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10"),
  VISITOR_HOUR_PHRASE(
      """
      SELECT visitor_id, hour(event_time), search_phrase, count(*) FROM page_views
      GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3 NULLS FIRST LIMIT 10
      """),
  UNIQUE_GROUPS(
      """
      SELECT view_id, client_ip, count(*), sum(is_refresh), avg(screen_width) FROM page_views
      GROUP BY 1, 2 ORDER BY 3 DESC, 1 LIMIT 10
      """),
  TOP_URLS("SELECT url, count(*) FROM page_views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10"),
  REPEAT_VISITORS(
      """
      SELECT views, count(*) FROM (SELECT count(*) AS views FROM page_views GROUP BY visitor_id)
      GROUP BY 1 ORDER BY 1 LIMIT 20
      """),
  URL_CONTAINS("SELECT count(*) FROM page_views WHERE url LIKE '%garco%'"),
  TITLE_SEARCH(
      """
      SELECT search_phrase, min(url), min(title), count(*) FROM page_views
      WHERE title LIKE '%kaco%' AND url NOT LIKE '%?id=%' AND search_phrase IS NOT NULL
      GROUP BY 1 ORDER BY 4 DESC, 1 LIMIT 10
      """),
  FIRST_PHRASES(
      """
      SELECT search_phrase, view_id FROM page_views WHERE search_phrase IS NOT NULL
      ORDER BY search_phrase, view_id LIMIT 10
      """),
  SLOWEST_VIEWS(
      """
      SELECT view_id, url, title, referrer, load_ms FROM page_views
      ORDER BY load_ms DESC, view_id LIMIT 10
      """),
  URL_LENGTHS(
      """
      SELECT site_id, avg(length(url)), count(*) FROM page_views
      GROUP BY 1 HAVING count(*) > 1000 ORDER BY 3 DESC, 1 LIMIT 25
      """),
  REFERRING_HOSTS(
      """
      SELECT regexp_extract(referrer, '^https?://(?:www[.])?([^/]+)/', 1), count(*), min(referrer)
      FROM page_views WHERE referrer IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 25
      """),
  BROWSER_LABELS(
      """
      SELECT upper(browser) || ' on ' || lower(os), count(*), avg(load_ms) FROM page_views GROUP BY 1
      """),
  URL_PREFIXES(
      """
      SELECT substring(url, 9, 8), count(*) FROM page_views GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      """),
  ONE_SITES_PAGES(
      """
      SELECT title, count(*) FROM page_views
      WHERE site_id = 3 AND event_date BETWEEN DATE '2025-07-08' AND DATE '2025-07-21' AND is_refresh = 0
      GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
      """),
  TRAFFIC_SOURCES(
      """
      SELECT search_engine, CASE WHEN search_engine = 0 AND campaign_id = 0 THEN referrer END, url, count(*)
      FROM page_views WHERE site_id = 1 GROUP BY 1, 2, 3
      ORDER BY 4 DESC, 1, 2 NULLS FIRST, 3 LIMIT 10 OFFSET 1000
      """),
  BY_MINUTE(
      """
      SELECT CAST(date_trunc('minute', event_time) AS string), count(*) FROM page_views
      WHERE event_date = DATE '2025-07-14' GROUP BY date_trunc('minute', event_time) ORDER BY 1 LIMIT 100
      """),
  PERCENTILES(
      """
      SELECT country, median(load_ms), percentile_cont(0.95) WITHIN GROUP (ORDER BY load_ms)
      FROM page_views GROUP BY 1
      """),
  DEVIATIONS(
      """
      SELECT browser, round(stddev_samp(seconds_on_page), 3), round(var_pop(load_ms), 1)
      FROM page_views GROUP BY 1
      """),
  ROLLUP(
      """
      SELECT country, device, browser, count(*), sum(revenue) FROM page_views
      GROUP BY ROLLUP (country, device, browser)
      """),
  LAST_VIEWS(
      """
      SELECT status, count(*) FROM (
        SELECT status, row_number() OVER (PARTITION BY visitor_id ORDER BY event_time DESC, view_id) AS place
        FROM page_views)
      WHERE place = 1 GROUP BY 1
      """);

  private final String sql;

  PageViewQuery(String sql) {
    this.sql = sql;
  }

  public String sql() {
    return sql;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
