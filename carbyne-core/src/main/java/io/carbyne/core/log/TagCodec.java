package io.carbyne.core.log;

import io.carbyne.core.meta.Tag;
import io.carbyne.core.proto.TagProto;
import java.time.Instant;

/** Converts a tag to and from its stored form. */
final class TagCodec {
  private TagCodec() {}

  static TagProto encode(Tag tag) {
    return TagProto.newBuilder()
        .setName(tag.name())
        .setVersion(tag.version())
        .setTime(tag.time().toEpochMilli())
        .setPath(tag.path())
        .build();
  }

  static Tag decode(TagProto proto) {
    return new Tag(
        proto.getName(),
        proto.getVersion(),
        Instant.ofEpochMilli(proto.getTime()),
        StoredPaths.checked(proto.getPath()));
  }
}
