package io.carbyne.core.log;

import static java.util.Objects.requireNonNull;

import io.carbyne.core.meta.Bucketing;
import io.carbyne.core.meta.PartitionField;
import io.carbyne.core.meta.SortScope;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.meta.TableProperties;
import io.carbyne.core.meta.Transform;
import io.carbyne.core.proto.DefinitionProto;
import io.carbyne.core.proto.PartitionFieldProto;
import io.carbyne.format.file.StatisticsCodec;
import io.carbyne.format.filter.Statistics;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Converts a table's definition to and from its stored form. */
public final class DefinitionCodec {
  /** A release that knows no keys reads such a table correctly, but would write a key twice. */
  private static final String KEY_FEATURE = "a primary key";

  /** Such a release would forget the cluster columns. */
  private static final String CLUSTER_FEATURE = "clustering";

  /** Such a release would write files that mix buckets. */
  private static final String BUCKET_FEATURE = "buckets";

  private DefinitionCodec() {}

  public static DefinitionProto encode(TableDefinition definition, int schemaNumber) {
    DefinitionProto.Builder proto =
        DefinitionProto.newBuilder()
            .setId(definition.id())
            .setSchema(schemaNumber)
            .addAllSortColumnIds(definition.sortColumns().stream().map(Field::id).toList())
            .putAllProperties(definition.properties().values());
    proto.addAllClusterColumnIds(definition.clusterColumns().stream().map(Field::id).toList());
    Bucketing buckets = definition.bucketing();
    if (buckets != null) {
      proto.addAllBucketColumnIds(buckets.columnIds()).setBucketCount(buckets.count());
    }
    List<String> features = writerFeatures(definition);
    if (!features.isEmpty()) {
      proto.putProperties(Draft.WRITER_FEATURES, String.join(", ", features));
    }
    for (PartitionField level : definition.partitioning()) {
      proto.addPartitioning(
          PartitionFieldProto.newBuilder()
              .setColumnId(level.column().id())
              .setTransform(level.transform().name()));
    }
    definition
        .initialDefaults()
        .forEach(
            (id, value) ->
                proto.putInitialDefaults(
                    id, StatisticsCodec.encode(Statistics.constant(1, value))));
    return proto.build();
  }

  private static List<String> writerFeatures(TableDefinition definition) {
    List<String> features = new ArrayList<>();
    if (definition.primaryKey().isPresent()) {
      features.add(KEY_FEATURE);
    }
    if (!definition.clusterColumns().isEmpty()) {
      features.add(CLUSTER_FEATURE);
    }
    if (definition.bucketing() != null) {
      features.add(BUCKET_FEATURE);
    }
    return features;
  }

  public static TableDefinition decode(DefinitionProto proto, List<Schema> schemas, String source) {
    String scope = proto.getPropertiesMap().get(TableProperties.SORT_SCOPE);
    if (scope != null) {
      LogErrors.requireKnown(SortScope.values(), scope, "sort scope", source);
    }
    Schema schema = schemas.get(proto.getSchema());
    Map<Integer, Field> fields = schema.byId();
    Map<Integer, Value> defaults = new HashMap<>();
    proto
        .getInitialDefaultsMap()
        .forEach(
            (id, value) -> {
              Invariants.require(
                  StatisticsCodec.fits(value, requireNonNull(fields.get(id)).type().layout()),
                  "a default is not of its column's type");
              defaults.put(id, requireNonNull(StatisticsCodec.decode(value).min()));
            });
    Map<String, String> properties = new HashMap<>(proto.getPropertiesMap());
    properties.computeIfPresent(
        Draft.WRITER_FEATURES,
        (key, features) ->
            Set.of(KEY_FEATURE, CLUSTER_FEATURE, BUCKET_FEATURE)
                    .containsAll(List.of(features.split(", ", -1)))
                ? null
                : features);
    return new TableDefinition(
        proto.getId(),
        schema,
        proto.getPartitioningList().stream()
            .map(
                level ->
                    new PartitionField(
                        requireNonNull(fields.get(level.getColumnId())),
                        LogErrors.requireKnown(
                            Transform.values(),
                            level.getTransform(),
                            "partition transform",
                            source)))
            .toList(),
        proto.getSortColumnIdsList().stream().map(fields::get).toList(),
        proto.getClusterColumnIdsList().stream().map(fields::get).toList(),
        proto.getBucketCount() == 0
            ? null
            : new Bucketing(
                proto.getBucketColumnIdsList().stream().map(fields::get).toList(),
                proto.getBucketCount()),
        new TableProperties(properties),
        defaults);
  }
}
