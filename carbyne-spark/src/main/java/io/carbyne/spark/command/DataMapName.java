package io.carbyne.spark.command;

import io.carbyne.core.connect.TableDataMaps;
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
 * @param verb the statement's first word, in capitals
 */
public record DataMapName(List<String> parts, List<String> table, Noun noun, String verb) {
  /**
   * The keyword that a statement uses, which decides whether it applies to indexes, pre-aggregates
   * or both.
   */
  public enum Noun {
    INDEX,
    MATERIALIZED_VIEW,
    DATAMAP;

    public boolean includes(DataMap dataMap) {
      return this == DATAMAP || dataMap.isIndex() == (this == INDEX);
    }
  }

  /** The owner's indexes and pre-aggregates, for the statement to change. */
  public TableDataMaps changeIn(SparkTable owner) {
    return owner.forChange().recordedAs(verb + " " + noun.name().replace('_', ' ')).dataMaps();
  }

  public String name() {
    return parts.get(parts.size() - 1);
  }

  /**
   * Returns the table that the statement names or, if it names none, the only table in the database
   * that has a data map of this name.
   */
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

  /**
   * Fails if the statement says INDEX and the name belongs to a materialized view, or the reverse.
   */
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
