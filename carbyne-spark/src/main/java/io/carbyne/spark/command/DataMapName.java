package io.carbyne.spark.command;

import io.carbyne.core.meta.DataMap;
import io.carbyne.core.meta.Names;
import io.carbyne.format.CarbyneException;
import io.carbyne.spark.catalog.TableName;
import io.carbyne.spark.table.SparkTable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/**
 * An index or a pre-aggregate, as a statement names it.
 *
 * @param parts its name, perhaps after a database
 * @param table empty if the statement names none
 * @param noun what the statement calls it
 */
public record DataMapName(List<String> parts, List<String> table, Noun noun) {
  /** The word of a statement, which says which kinds it is about. */
  public enum Noun {
    INDEX,
    MATERIALIZED_VIEW,
    DATAMAP;

    public boolean includes(DataMap dataMap) {
      return this == DATAMAP || dataMap.isIndex() == (this == INDEX);
    }
  }

  public String name() {
    return parts.get(parts.size() - 1);
  }

  /** The table that the statement names or, failing that, the database's only one that has it. */
  Optional<SparkTable> findTable(SparkSession spark) {
    if (!table.isEmpty()) {
      return Optional.of(requireKindIn(TableName.require(spark, table)));
    }
    List<SparkTable> namesakes =
        TableName.readableBeside(spark, parts).stream()
            .filter(candidate -> findIn(candidate).isPresent())
            .toList();
    List<SparkTable> owners =
        namesakes.stream().filter(owner -> noun.includes(findIn(owner).orElseThrow())).toList();
    if (owners.size() > 1) {
      throw CarbyneException.invalid(
          "The tables %s each have something named %s. Add ON TABLE and the one that is meant.",
          owners, name());
    }
    return (owners.isEmpty() ? namesakes : owners).stream().findFirst().map(this::requireKindIn);
  }

  private Optional<DataMap> findIn(SparkTable owner) {
    return owner.source().snapshot().derived().find(name());
  }

  /** Refuses to take an index for a materialized view of the same name, or the reverse. */
  public SparkTable requireKindIn(SparkTable owner) {
    DataMap other = findIn(owner).filter(found -> !noun.includes(found)).orElse(null);
    if (other != null) {
      throw CarbyneException.invalid(
          "%s is %s of %s. Say %s, or use another name.",
          other.name(),
          other.isIndex() ? "an index" : "a materialized view",
          owner.name(),
          other.isIndex() ? "INDEX" : "MATERIALIZED VIEW");
    }
    return owner;
  }

  SparkTable requireTable(SparkSession spark) {
    return findTable(spark)
        .orElseThrow(
            () ->
                Names.unknown(
                    "index or pre-aggregate",
                    name(),
                    TableName.readableBeside(spark, parts).stream()
                        .flatMap(other -> other.source().snapshot().derived().dataMaps().stream())
                        .filter(noun::includes)
                        .map(DataMap::name)
                        .toList()));
  }
}
